"""One training loop, and a recipe per checkpoint."""
