"""A local server that plays whichever tracker a test describes."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from faultcast.bot.settings.schema import parse_settings
from faultcast.bot.trackers.connect import build_finder_inputs

DAY = 86_400
WEEK = 7 * DAY


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request = SimpleNamespace(
            path=url.path,
            query=dict(parse_qsl(url.query)),
            auth=self.headers["Authorization"],
            sent=json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null"),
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

    do_POST = do_GET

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


def jira_stamp(week):
    return time.strftime("%Y-%m-%dT%H:%M:%S.000+0200", time.gmtime(week * WEEK + 7200))


@pytest.fixture(params=["data center", "cloud"])
def jira(server, request):
    return play_jira(server, request.param == "cloud")


def play_jira(server, is_cloud):
    server.issues = {
        n: (kind, n) for n, kind in enumerate(["Bug", "Story", "Task", "Bug", "Bug"], 1)
    }

    server.is_cloud, server.more_fields = is_cloud, {}

    def answer(request):
        if request.path != (
            "/jira/rest/api/3/search/jql" if is_cloud else "/jira/rest/api/2/search"
        ):
            return 410, {}, {}
        jql = r'project = "SHOP"(?: AND updated >= (\d+))? ORDER BY key ASC'
        since = int(re.fullmatch(jql, request.query["jql"])[1] or 0) / 1000
        asked = request.query["fields"].split(",")
        found = [
            {
                "key": f"SHOP-{n}",
                "fields": {
                    name: value
                    for name, value in {
                        "issuetype": {"name": kind},
                        "created": jira_stamp(n),
                        "updated": jira_stamp(week),
                        "description": None,
                        **server.more_fields.get(n, {}),
                    }.items()
                    if name in asked
                },
            }
            for n, (kind, week) in server.issues.items()
            if week * WEEK >= since
        ]
        start = int(request.query.get("nextPageToken" if is_cloud else "startAt", 0))
        more = {"nextPageToken": str(start + 2)} if found[start + 2 :] else {}
        paging = more if is_cloud else {"total": len(found)}
        return 200, {"issues": found[start : start + 2], **paging}, {}

    server.answer = answer
    server.settings = f"tracker:\n  jira:\n    url: {server.url}/jira/\n    project: SHOP\n"
    return server


def stamp(day):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(day * DAY))


def entry(number, *labels, **fields):
    dates = {"created_at": stamp(number), "updated_at": stamp(number)}
    return {"number": number, "labels": [{"name": it} for it in labels], **dates, **fields}


@pytest.fixture
def github(server):
    server.lists = {
        "issues": [
            entry(1, "kind/bug", title="A private title"),
            entry(2, "enhancement"),
            entry(3, type={"name": "Bug"}),
            entry(4, type=None),
            entry(5, "bug", pull_request={}),
        ],
        "pulls": [
            entry(5, "bug", body="Fixes #1, as #2", merged_at=stamp(6), merge_commit_sha="c5"),
            entry(6, body="Fixes #3", merged_at=None, merge_commit_sha="c6"),
        ],
    }

    def newest_first(listing):
        return sorted(listing, key=lambda it: it["updated_at"], reverse=True)

    def graphql(request):
        if not request.auth:
            return 401, {"message": "This endpoint requires you to be authenticated."}, {}
        issues = newest_first(it for it in server.lists["issues"] or [] if "pull_request" not in it)
        start = int(request.sent["variables"]["after"] or 0)
        page = {
            "pageInfo": {"hasNextPage": bool(issues[start + 2 :]), "endCursor": str(start + 2)},
            "nodes": [it | {"labels": {"nodes": it["labels"]}} for it in issues[start : start + 2]],
        }
        return 200, {"data": {"repository": {"issues": page}}}, {}

    def answer(request):
        if request.path == "/graphql":
            return graphql(request)
        listing = server.lists[request.path.removeprefix("/repos/acme/shop/")]
        if listing is None:
            return 410, {"message": "Issues are disabled for this repo"}, {}
        assert (request.query["sort"], request.query["direction"]) == ("updated", "desc")
        assert request.query["state"] == ("all" if "issues" in request.path else "closed")
        ordered = newest_first(listing)
        start = int(request.query.get("after", 0))
        link = f'<{server.url}/repositories/1/list?after={start + 2}>; rel="next"'
        return 200, ordered[start : start + 2], {"Link": link} if ordered[start + 2 :] else {}

    server.answer = answer
    server.environ = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_REPOSITORY": "acme/shop",
        "GITHUB_API_URL": server.url,
        "GITHUB_TOKEN": "hunter2",
    }
    return server
