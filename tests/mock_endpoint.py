"""An OpenAI-compatible server on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def says(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice]}


def fails(status, message, **error):
    return status, {"error": {"message": message, **error}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.seen_headers.append({k.lower(): v for k, v in self.headers.items()})
        status, reply = self.server.answer(body)
        if self.path != "/v1/chat/completions":
            status, reply = 404, "404 page not found"
        is_page = isinstance(reply, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write((reply if is_page else json.dumps(reply)).encode())

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    request_queue_size = 32

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.bodies, self.seen_headers = [], []
        self.answer = lambda body: says(f"seed {body['seed']}")

    def answer_in_turn(self, *replies):
        remaining = list(replies)
        self.answer = lambda _: remaining.pop(0)
