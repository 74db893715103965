import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from core.errors import InputError


def call(client, function, data, visitor):
    """What a browser sends when it triggers an event, and the last output it gets."""
    client.post(
        "gradio_api/queue/join", json={"fn_index": function, "data": data, "session_hash": visitor}
    )
    events = client.get("gradio_api/queue/data", params={"session_hash": visitor}).text
    messages = [json.loads(line[5:]) for line in events.splitlines() if line.startswith("data:")]
    return next(m for m in messages if m["msg"] == "process_completed")["output"]["data"]


def test_thirty_visitors_each_get_the_trace_they_would_alone(serve, tiny_subtext):
    with httpx2.Client(base_url=serve(tiny_subtext), timeout=240, trust_env=False) as client:
        config = client.get("config").json()
        buttons = {
            c["id"]: c["props"].get("value") for c in config["components"] if c["type"] == "button"
        }
        read, save = (
            next(d["id"] for d in config["dependencies"] if buttons.get(d["targets"][0][0]) == name)
            for name in ("Read it", "Save trace")
        )

        def visit(number):
            call(client, read, [None, f"The bus came {number} times.", "bus", 5], f"v{number}")
            return call(client, save, [None], f"v{number}")[0]["text"]

        with ThreadPoolExecutor(30) as pool:
            saved = list(pool.map(visit, range(30)))
        assert call(client, save, [None], "newcomer")[0]["text"] == ""
    for number, text in enumerate(saved):
        (alone,) = tiny_subtext.sentence(f"The bus came {number} times.", "bus")
        assert json.loads(text) == alone.model_dump(mode="json")


def test_a_password_keeps_others_out(serve, tiny_subtext):
    with httpx2.Client(
        base_url=serve(tiny_subtext, password="open sesame"), trust_env=False
    ) as client:
        assert client.get("config").status_code == 401
        assert client.post("login", data={"username": "a", "password": "no"}).status_code == 400
        assert client.post("login", data={"username": "a", "password": "open sesame"}).is_success
        assert client.get("config").is_success


def test_no_server_file_or_run_history_is_served(serve, tiny_subtext):
    with httpx2.Client(base_url=serve(tiny_subtext), trust_env=False) as client:
        for path in (f"gradio_api/file={__file__}", "gradio_api/runs", "monitoring/summary"):
            assert client.get(path).status_code in {403, 404}


def test_a_port_in_use_says_what_to_do(serve, tiny_subtext):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        serve(tiny_subtext, port=taken.getsockname()[1])
