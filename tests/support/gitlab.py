"""A local stand-in for a self-managed GitLab: its REST API, git over HTTP, and artifact storage.

It lives under a relative root, behind a proxy that names another host. Routes, parameters, fields
and what a job's token may do follow GitLab's `doc/api`, `lib/api` and `ci_job_token.md`.
"""

import base64
import json
import re
from itertools import count
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from tests.support.github import answer_git, as_json, next_fault, serve

PROJECT, PROJECT_ID, FORK, FORK_ID = "acme/web/shop", "42", "visitor/shop", "43"
TOKEN, JOB_TOKEN = "glpat-standInToken012345", "glcbt-standInJobToken012"
BOT = "project_42_bot_1a2b"
RELATIVE_ROOT = "/gitlab"
PAGING, ORDER = {"page", "per_page"}, {"order_by", "sort"}
MERGE_REQUEST = "/projects/:id/merge_requests/:iid"
NOTES = f"{MERGE_REQUEST}/notes"
FOR_JOB_TOKENS = (  # to read only
    "/projects/:id/merge_requests",
    MERGE_REQUEST,
    NOTES,
    "/projects/:id/jobs/:job/artifacts",
)
NOT_FOUND = 404, {"message": "404 Not found"}


class FakeGitLab:
    def __init__(self, tls=None):
        self.git_dirs, self.merge_requests, self.archives, self.jobs = {}, {}, {}, {}
        self.notes, self.issues, self.pipelines, self.faults = [], [], [], []
        self.asked, self.storage_logins, self.quick_actions = [], [], []
        self.project = {"id": 42, "default_branch": "main", "issues_enabled": True}
        self.protects_retraining = True
        self._ids = count(1000)
        self._servers = [serve(self._answer, tls), serve(self._storage)]
        self.url = (
            f"http{'s' * bool(tls)}://127.0.0.1:{self._servers[0].server_port}{RELATIVE_ROOT}"
        )
        self._routes = {  # each with the query parameters that it takes
            ("GET", "/user"): (set(), lambda _: (200, {"id": 7, "username": BOT})),
            ("GET", "/projects/:id"): (set(), lambda _: (200, self.project)),
            ("GET", "/projects/:id/issues"): (ORDER | {"state"}, self._list_issues),
            ("GET", "/projects/:id/merge_requests"): (
                ORDER | {"state", "source_branch"},
                self._list_merged,
            ),
            ("GET", MERGE_REQUEST): (set(), lambda _, iid: (200, self.merge_requests[iid])),
            ("GET", NOTES): (ORDER, self._list_notes),
            ("POST", NOTES): (set(), self._create_note),
            ("PUT", f"{NOTES}/:note"): (set(), self._edit_note),
            ("DELETE", f"{NOTES}/:note"): (set(), self._delete_note),
            ("GET", "/projects/:id/repository/branches/faultcast-retrain"): (set(), self._branch),
            ("GET", "/projects/:id/pipelines"): ({"ref", "source"}, self._list_pipelines),
            ("GET", "/projects/:id/pipelines/:n/jobs"): (set(), lambda _, n: (200, self.jobs[n])),
            ("GET", "/projects/:id/jobs/:job/artifacts"): (set(), lambda _, job: (302, job)),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def add_note(self, iid, body, username):
        note = {"id": next(self._ids), "body": body.strip(), "system": False, "noteable_iid": iid}
        self.notes.append(note | {"author": {"id": 7, "username": username}})
        return self.notes[-1]

    def add_pipeline(self, archive, source="schedule", ref="main", **fields):
        """With one job, whose artifacts are `archive`."""
        number = next(self._ids)
        self.pipelines.insert(0, {"id": number, "source": source, "ref": ref})
        job = {"id": number, "name": "faultcast-retrain", "ref": ref, "tag": False}
        if archive:
            job["artifacts_file"] = {"filename": "artifacts.zip", "size": len(archive)}
        self.jobs[number], self.archives[number] = [job | fields], archive

    def bodies(self, username=BOT):
        return [note["body"] for note in self.notes if note["author"]["username"] == username]

    def _answer(self, method, address, headers, body):
        url = urlsplit(address)
        path = url.path.removeprefix(RELATIVE_ROOT)
        if not path.startswith("/api/v4/"):
            return self._git(method, path, url.query, headers, body)
        for (verb, route), (parameters, handler) in self._routes.items():
            pattern = re.sub(r":(?!id)\w+", r"(\\d+)", route).replace(
                ":id", "(?:42|acme%2Fweb%2Fshop)"
            )
            if verb == method and (match := re.fullmatch(f"/api/v4{pattern}", path)):
                query = dict(parse_qsl(url.query))
                assert query.keys() <= parameters | PAGING, query
                self.asked.append((method, route))
                if not self._may(method, route, headers):
                    return as_json(401, {"message": "401 Unauthorized"})
                fault = next_fault(self.faults, method, route)
                if fault is None or fault.after:
                    given = json.loads(body) if body else query
                    status, reply = handler(given, *map(int, match.groups()))
                if fault:
                    return fault.status, fault.headers, b"<html>Whoops</html>"
                return self._send(status, reply, url.path, query)
        return as_json(*NOT_FOUND)

    def _may(self, method, route, headers):
        as_job = method == "GET" and route in FOR_JOB_TOKENS and headers["JOB-TOKEN"] == JOB_TOKEN
        return as_job or headers["PRIVATE-TOKEN"] == TOKEN

    def _send(self, status, reply, path, query):
        if status == 302:
            return (
                302,
                {"Location": f"http://127.0.0.1:{self._servers[1].server_port}/{reply}"},
                b"",
            )
        if not isinstance(reply, list):
            return as_json(status, reply)
        size, page = min(int(query.get("per_page", 20)), 100), int(query.get("page", 1))
        following = f"http://behind-the-proxy.invalid{path}?{urlencode(query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(reply) else {}
        return as_json(status, reply[(page - 1) * size : page * size], headers)

    def _git(self, method, path, query, headers, body):
        project, is_git, rest = unquote(path[1:]).partition(".git/")
        if not is_git:
            return 301, {"Location": f"{self.url}/elsewhere.git"}, b""
        logins = [f"gitlab-ci-token:{JOB_TOKEN}", f"oauth2:{TOKEN}", f"gitlab-ci-token:{TOKEN}"]
        if headers["Authorization"] not in [f"Basic {_base64(login)}" for login in logins]:
            return 401, {"WWW-Authenticate": 'Basic realm="GitLab"'}, b""
        if fault := next_fault(self.faults, method, "/git"):
            return fault.status, {}, b""
        return answer_git(f"{self.git_dirs[project]}/{rest}", method, query, headers, body)

    def _storage(self, _method, address, headers, _body):
        self.storage_logins += filter(None, map(headers.get, ("PRIVATE-TOKEN", "JOB-TOKEN")))
        return 200, {}, self.archives[int(address[1:])]

    def _list_issues(self, query):
        assert query["state"] == "all"
        return 200, _ordered(self.issues, query)

    def _list_merged(self, query):
        found = [it for it in self.merge_requests.values() if it["state"] == query["state"]]
        if branch := query.get("source_branch"):
            found = [request for request in found if request.get("source_branch") == branch]
        return 200, _ordered(found, query)

    def _list_notes(self, query, iid):
        notes = [note for note in self.notes if note["noteable_iid"] == iid]
        return 200, notes if query.get("sort") == "asc" else notes[::-1]

    def _create_note(self, sent, iid):
        return 201, self.add_note(iid, self._obey(sent["body"]), BOT)

    def _edit_note(self, sent, _iid, number):
        (note,) = (note for note in self.notes if note["id"] == number)
        if note["author"]["username"] != BOT:
            return 403, {"message": "403 Forbidden"}
        note["body"] = self._obey(sent["body"]).strip()
        return 200, note

    def _delete_note(self, _, _iid, number):
        before, self.notes = self.notes, [note for note in self.notes if note["id"] != number]
        return NOT_FOUND if before == self.notes else (204, None)

    def _obey(self, body):
        self.quick_actions += re.findall(r"^/\w+", body.replace("\r", ""), re.MULTILINE)
        return body

    def _branch(self, _):
        return 200, {"name": "faultcast-retrain", "protected": self.protects_retraining}

    def _list_pipelines(self, query):
        filters = {name: query[name] for name in ("source", "ref") if name in query}
        return 200, [it for it in self.pipelines if filters.items() <= it.items()]


def _ordered(entries, query):
    key = query.get("order_by", "created_at")
    return sorted(entries, key=lambda it: it[key], reverse=query.get("sort", "desc") == "desc")


def _base64(text):
    return base64.b64encode(text.encode()).decode()
