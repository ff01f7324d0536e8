"""A local stand-in for GitHub: its REST API, git over HTTP, and the artifact storage.

It lives under /api/v3, as on Enterprise Server. Its replies hold only some of GitHub's fields;
tests/github/test_stand_in.py checks them against GitHub's own description.
"""

import base64
import hashlib
import io
import json
import re
import subprocess
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from msgspec import Struct, field

from faultcast.mining.git.process import git_environment

REPOSITORY, REPOSITORY_ID = "acme/shop", 42
TOKEN = "ghs_standInToken0123456789"
BOT = "github-actions[bot]"
REPO = "/repos/{owner}/{repo}"
FORBIDDEN = (403, {"message": "Resource not accessible by integration"})
NOT_FOUND = (404, {"message": "Not Found"})


class Exchange(Struct):
    method: str
    route: str
    query: dict
    sent: object
    status: int = 0
    reply: object = None


class Fault(Struct):
    """Status None means that no reply comes. With `after`, the request takes effect first."""

    method: str
    route_end: str
    status: int | None
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    after: bool = False
    times: int = 1


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return archive.getvalue()


def zipped_folder(folder):
    """As upload-artifact packs it: without hidden files."""
    names = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    shown = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    return zipped({name.as_posix(): (folder / name).read_bytes() for name in shown})


def serve(answer, tls=None):
    class Handler(BaseHTTPRequestHandler):
        def handle_request(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := answer(self.command, self.path, self.headers, body):
                status, headers, content = reply
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(content)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_request

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


def answer_git(path, method, query, headers, body):
    request = {
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
        "PATH_TRANSLATED": path,
        "REQUEST_METHOD": method,
        "QUERY_STRING": query,
        "CONTENT_TYPE": headers.get("Content-Type", ""),
        "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
    }
    printed = subprocess.run(
        ["git", "http-backend"], input=body, env=git_environment(request), capture_output=True
    ).stdout
    head, _, content = printed.partition(b"\r\n\r\n")
    fields = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
    return int(fields.pop("Status", "200")[:3]), fields, content


def next_fault(faults, method, route):
    for fault in faults:
        if fault.times and fault.method == method and route.endswith(fault.route_end):
            fault.times -= 1
            return fault
    return None


class FakeGitHub:
    def __init__(self, git_dir=None):
        self.git_dir = git_dir
        self.comments, self.artifacts, self.sarifs, self.faults = [], [], [], []
        self.pulls, self.runs, self.archives = {}, {}, {}
        self.exchanges, self.storage_logins = [], []
        self.caches, self.restored, self.statuses = [], [], []
        self.git_bytes = 0
        self.login = BOT
        self.read_only = False
        self._ids = count(1000)
        self._closing = threading.Event()
        self._servers = [serve(self._answer), serve(self._storage)]
        self.url, self.storage_url = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)
        self.api_url = f"{self.url}/api/v3"
        self._routes = {
            ("GET", "/user"): self._user,
            ("GET", REPO): lambda _: (200, {"full_name": REPOSITORY, "default_branch": "main"}),
            ("GET", REPO + "/issues"): lambda _: (200, []),
            ("GET", REPO + "/pulls"): self._list_pulls,
            ("GET", REPO + "/pulls/{pull_number}"): lambda _, n: _found(self.pulls.get(int(n))),
            ("GET", REPO + "/issues/{issue_number}/comments"): self._list_comments,
            ("POST", REPO + "/issues/{issue_number}/comments"): self._create_comment,
            ("PATCH", REPO + "/issues/comments/{comment_id}"): self._edit_comment,
            ("DELETE", REPO + "/issues/comments/{comment_id}"): self._delete_comment,
            ("POST", REPO + "/issues/{issue_number}/labels"): self._add_labels,
            ("DELETE", REPO + "/issues/{issue_number}/labels/{name}"): self._remove_label,
            ("GET", REPO + "/actions/artifacts"): self._list_artifacts,
            ("GET", REPO + "/actions/artifacts/{artifact_id}/{archive_format}"): self._download,
            ("GET", REPO + "/actions/runs/{run_id}"): lambda _, n: _found(self.runs.get(int(n))),
            ("POST", REPO + "/code-scanning/sarifs"): self._take_sarif,
            ("GET", REPO + "/actions/caches"): self._list_caches,
            ("POST", REPO + "/statuses/{sha}"): self._take_status,
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closing.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def add_comment(self, number, body, login):
        comment_id = next(self._ids)
        issues = f"{self.api_url}/repos/{REPOSITORY}/issues"
        urls = {"url": f"{issues}/comments/{comment_id}", "issue_url": f"{issues}/{number}"}
        self.comments.append({"id": comment_id, "body": body, "user": {"login": login}, **urls})
        return self.comments[-1]

    def add_artifact(self, archive, *, event="schedule", branch="main", fork=False, **fields):
        run_id, artifact_id = next(self._ids), next(self._ids)
        self.runs[run_id] = {"id": run_id, "event": event, "head_branch": branch}
        self.archives[artifact_id] = archive
        artifact = {
            "id": artifact_id,
            "name": "faultcast-model",
            "size_in_bytes": len(archive),
            "expired": False,
            "digest": f"sha256:{hashlib.sha256(archive).hexdigest()}",
            "workflow_run": {
                "id": run_id,
                "repository_id": REPOSITORY_ID,
                "head_repository_id": REPOSITORY_ID + fork,
                "head_branch": branch,
            },
        }
        self.artifacts.append(artifact | fields)
        return artifact_id

    def add_cache(self, key, ref, archive=b"", days_old=0):
        # Rounded up, as if saving took a moment.
        made = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 1 - days_old * 86_400))
        self.caches.append({"id": next(self._ids), "key": key, "ref": ref, "created_at": made})
        self.archives[self.caches[-1]["id"]] = archive

    def bodies(self, login=BOT):
        return [comment["body"] for comment in self.comments if comment["user"]["login"] == login]

    def count(self, method, route_end):
        return sum(e.method == method and e.route.endswith(route_end) for e in self.exchanges)

    def _answer(self, method, address, headers, body):
        url = urlsplit(address)
        if url.path == "/api/graphql":
            issues = {"nodes": [], "pageInfo": {"hasNextPage": False}}
            return as_json(200, {"data": {"repository": {"issues": issues}}})
        if not url.path.startswith("/api/v3/"):
            return self._git(method, url, headers, body)
        if headers.get("Authorization", "").split()[1:] != [TOKEN]:
            return as_json(401, {"message": "Bad credentials"})
        if headers.get("X-GitHub-Api-Version") != "2022-11-28":  # the version of these replies
            return as_json(400, {"message": "Unsupported 'X-GitHub-Api-Version'"})
        for (verb, route), handler in self._routes.items():
            pattern = re.sub(r"{\w+}", "([^/]+)", route.replace(REPO, f"/repos/{REPOSITORY}"))
            if verb == method and (match := re.fullmatch(f"/api/v3{pattern}", url.path)):
                sent = json.loads(body) if body else None
                exchange = Exchange(method, route, dict(parse_qsl(url.query)), sent)
                return self._carry_out(exchange, url, handler, map(unquote, match.groups()))
        return as_json(*NOT_FOUND)

    def _carry_out(self, exchange, url, handler, arguments):
        self.exchanges.append(exchange)
        if self.read_only and exchange.method != "GET":
            return as_json(*FORBIDDEN)
        fault = next_fault(self.faults, exchange.method, exchange.route)
        if fault is None or fault.after:
            exchange.status, exchange.reply = handler(exchange, *arguments)
        if fault and fault.status is None:
            self._closing.wait(10)
            return None
        if fault:
            return as_json(fault.status, {"message": fault.message}, fault.headers)
        if exchange.status == 302:
            location, exchange.reply = exchange.reply, None
            return 302, {"Location": location}, b""
        return as_json(exchange.status, *self._page(exchange, url))

    def _page(self, exchange, url):
        reply, query = exchange.reply, exchange.query
        name = "actions_caches" if exchange.route.endswith("/caches") else "artifacts"
        items = reply.get(name) if isinstance(reply, dict) else reply
        if items is None:
            return reply, {}
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        part = items[(page - 1) * size : page * size]
        following = f"{self.url}{url.path}?{urlencode(query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        return (part if items is reply else reply | {name: part}), headers

    def _git(self, method, url, headers, body):
        login = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if headers.get("Authorization") != f"Basic {login}":
            return 401, {}, b""
        if fault := next_fault(self.faults, method, "/git"):
            return fault.status, fault.headers, b""
        path = f"{self.git_dir}{url.path.removeprefix(f'/{REPOSITORY}')}"
        status, fields, content = answer_git(path, method, url.query, headers, body)
        self.git_bytes += len(content)
        return status, fields, content

    def _storage(self, _method, address, headers, _body):
        self.storage_logins.append(headers.get("Authorization"))
        if fault := next_fault(self.faults, "GET", "/storage"):
            return fault.status, {}, b""
        return 200, {}, self.archives[int(urlsplit(address).path[1:])]

    def _user(self, _):
        return FORBIDDEN if self.login.endswith("[bot]") else (200, {"login": self.login})

    def _list_pulls(self, exchange):
        pulls = [p for p in reversed(self.pulls.values()) if p["state"] == exchange.query["state"]]
        head = exchange.query.get("head")
        return 200, [pull for pull in pulls if head in (None, pull["head"]["label"])]

    def _list_comments(self, _, number):
        return 200, [c for c in self.comments if c["issue_url"].endswith(f"/{number}")]

    def _create_comment(self, exchange, number):
        if len(exchange.sent["body"]) > 65_536:
            return 422, {"message": "Validation Failed"}
        return 201, self.add_comment(number, exchange.sent["body"], self.login)

    def _edit_comment(self, exchange, comment_id):
        (comment,) = (c for c in self.comments if c["id"] == int(comment_id))
        comment["body"] = exchange.sent["body"]
        return 200, comment

    def _delete_comment(self, _, comment_id):
        self.comments = [c for c in self.comments if c["id"] != int(comment_id)]
        return 204, None

    def _add_labels(self, exchange, number):
        labels = self.pulls[int(number)]["labels"]
        labels += [{"name": name} for name in exchange.sent["labels"]]
        return 200, labels

    def _remove_label(self, _, number, name):
        labels = self.pulls[int(number)]["labels"]
        if {"name": name} not in labels:
            return 404, {"message": "Label does not exist"}
        labels.remove({"name": name})
        return 200, labels

    def _list_artifacts(self, exchange):
        named = [item for item in self.artifacts if item["name"] == exchange.query["name"]]
        return 200, {"total_count": len(named), "artifacts": named}

    def _download(self, _, artifact_id, _format):
        return 302, f"{self.storage_url}/{artifact_id}?signature=secret"

    def _list_caches(self, exchange):
        ref, key = exchange.query["ref"], exchange.query.get("key", "")
        found = [it for it in self.caches[::-1] if it["ref"] == ref and it["key"].startswith(key)]
        return 200, {"total_count": len(found), "actions_caches": found}

    def _take_status(self, exchange, commit):
        self.statuses.append((commit, exchange.sent["context"], exchange.sent["state"]))
        return 201, exchange.sent

    def _take_sarif(self, exchange):
        self.sarifs.append(exchange.sent)
        return 202, {"id": "47177e22-5596-11eb-80a1-c1e54ef945c6"}


def _found(item):
    return NOT_FOUND if item is None else (200, item)


def as_json(status, value, headers=None):
    content = b"" if value is None else json.dumps(value).encode()
    return status, {"Content-Type": "application/json"} | (headers or {}), content
