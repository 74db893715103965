"""The Gradio app. It only displays traces."""
