import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from core.errors import InputError
from tests.ui.visitors import buttons


def test_thirty_visitors_each_get_the_trace_they_would_alone(serve, tiny_subtext):
    with httpx2.Client(base_url=serve(tiny_subtext), timeout=240, trust_env=False) as client:
        press = buttons(client)

        def visit(number):
            press("Read it", f"v{number}", f"The bus came {number} times.", "bus", 5)
            return press("Save trace", f"v{number}")[0]["text"]

        with ThreadPoolExecutor(30) as pool:
            saved = list(pool.map(visit, range(30)))
        assert press("Save trace", "newcomer")[0]["text"] == ""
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
