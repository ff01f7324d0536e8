"""A real Gitea on loopback, and the little of its runner protocol that hands a job to act."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

OWNER = "acme"
SETTINGS = """
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = warn
"""


def wait_for(find, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"Gitea gave no {what}."
        time.sleep(0.3)
    return found


class Gitea:
    def __init__(self, url, password):
        self.url, self.password = url, password
        self._runner_login = {}

    def api(self, method, path, **body):
        reply = requests.request(
            method, f"{self.url}/api/v1{path}", json=body or None, auth=(OWNER, self.password)
        )
        assert reply.ok, reply.text
        return reply.json() if reply.content else None

    def is_up(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/api/healthz").ok

    def push_address(self, name):
        return self.url.replace("://", f"://{OWNER}:{self.password}@") + f"/{OWNER}/{name}.git"

    def register_runner(self, name):
        """It takes the jobs of that one repository."""
        token = self.api("POST", f"/repos/{OWNER}/{name}/actions/runners/registration-token")
        labels = ["ubuntu-latest"]
        runner = self._as_runner("Register", name=name, token=token["token"], labels=labels)[
            "runner"
        ]
        self._runner_login = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}

    def next_task(self):
        """A job that Gitea has started for an event, with its own payload and token."""
        return wait_for(lambda: self._as_runner("FetchTask").get("task"), "job")

    def finish(self, task, has_passed):
        result = "RESULT_SUCCESS" if has_passed else "RESULT_FAILURE"
        self._as_runner("UpdateTask", state={"id": task["id"], "result": result})

    def _as_runner(self, call, **message):
        address = f"{self.url}/api/actions/runner.v1.RunnerService/{call}"
        reply = requests.post(address, json=message, headers=self._runner_login)
        assert reply.ok, reply.text
        return reply.json()


@contextmanager
def running_gitea():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="gitea-") as folder:
        # Gitea refuses to run as root, and another user may be unable to reach the installed copy.
        user = "nobody" if os.getuid() == 0 else None
        program, settings = shutil.copy(shutil.which("gitea"), folder), Path(folder, "app.ini")
        settings.write_text(SETTINGS.format(folder=folder, port=port))
        for path in (folder, settings) if user else ():
            shutil.chown(path, user)
        command = [program, "--config", settings]
        env = {"HOME": folder, "PATH": os.environ["PATH"]}
        options = {"cwd": folder, "env": env, "user": user}
        gitea = Gitea(f"http://127.0.0.1:{port}", secrets.token_hex())
        account = ["--username", OWNER, "--password", gitea.password, "--email", "acme@example.com"]
        subprocess.run([*command, "migrate"], check=True, **options)
        subprocess.run([*command, "admin", "user", "create", *account], check=True, **options)
        server = subprocess.Popen([*command, "web"], **options)
        try:
            wait_for(gitea.is_up, "answer")
            yield gitea
        finally:
            server.terminate()
            server.wait()
