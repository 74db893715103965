"""Presses the app's buttons with the requests that a browser would send."""

import json


def buttons(client):
    """Returns `press(name, visitor, *inputs)`, which gives the button's last output."""
    config = client.get("config").json()
    names = {
        c["id"]: c["props"].get("value") for c in config["components"] if c["type"] == "button"
    }

    def press(name, visitor, *inputs):
        event = next(
            d["id"] for d in config["dependencies"] if names.get(d["targets"][0][0]) == name
        )
        session = {"session_hash": visitor}
        client.post(
            "gradio_api/queue/join", json={"fn_index": event, "data": [None, *inputs]} | session
        )
        lines = client.get("gradio_api/queue/data", params=session).text.splitlines()
        messages = [json.loads(line[5:]) for line in lines if line.startswith("data:")]
        return next(m for m in messages if m["msg"] == "process_completed")["output"]["data"]

    return press
