"""A local server that plays whichever tracker a test describes."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from bot.settings import parse_settings
from bot.trackers.connect import build_finder_inputs


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request = SimpleNamespace(
            path=url.path, query=dict(parse_qsl(url.query)), auth=self.headers["Authorization"]
        )
        server = self.server
        server.requests.append(request)
        status, body, headers = server.faults.pop(0) if server.faults else server.answer(request)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """Set `answer` to a function of the request. `faults` are sent first; `waits` are recorded."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.faults, server.waits = [], [], []
        monkeypatch.setattr(time, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(tmp_path):
    def fetch(settings, environ):
        parsed = parse_settings(settings.encode())
        return build_finder_inputs(parsed, None, None, environ, tmp_path / "cache")[0]

    return fetch
