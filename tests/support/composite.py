"""A small runner for action.yml. It runs the shell steps and plays the actions that they use."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import yaml
from msgspec import Struct

from faultcast.bot.forges.install.environment import site_packages
from faultcast.bot.forges.install.layout import package_folders
from tests.support.documented import ROOT
from tests.support.github import zipped, zipped_folder
from tests.support.project import Outcome, read_outputs, read_text

ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
BASH = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]
TAR = ["tar", "--posix", "-P", *(["--zstd"] if shutil.which("zstd") else [])]


def evaluate(expression, contexts):
    """The part of GitHub's expression language that action.yml uses."""

    def translate(match):
        token = match[0]
        if token.startswith("'"):
            return token
        return {"&&": " and ", "||": " or "}.get(token) or repr(contexts.get(token, ""))

    value = eval(re.sub(r"'[^']*'|&&|\|\||[a-z][\w.-]*", translate, expression.strip()))
    return str(value).lower() if isinstance(value, bool) else value


def expand(template, contexts):
    text = str(template).lower() if isinstance(template, bool) else str(template)
    return re.sub(r"\${{(.*?)}}", lambda match: evaluate(match[1], contexts), text)


def lend_our_packages(environment):
    """Leave what installing it would, without the minutes that it takes."""
    environment.home.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=environment.home))
    venv.create(draft, symlinks=True)
    ours = (folder for folder in sys.path if folder.endswith("site-packages"))
    (site_packages(draft) / "lent.pth").write_text("\n".join(ours))
    environment.finish(draft)


def copy_source(copy):
    """All that a job needs of a user's copy of Faultcast."""
    for name in ("requirements", *(folder.name for folder in package_folders(ROOT).values())):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "run", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)


def job_variables(environment):
    """Whatever runs these tests does not show, and the Python to find is ours."""
    ours = ("GITHUB_", "RUNNER_", "CI_", "FAULTCAST_CACHE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | {"PYTHON": sys.executable} | environment


def run_shell(script, folder, environment):
    return subprocess.run(
        [shutil.which("bash"), *BASH[1:], script],
        cwd=folder,
        env=job_variables(environment),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def run_action(github, environment, inputs, source=ROOT):
    action = yaml.safe_load((source / "action.yml").read_text("utf-8"))
    environment = dict(environment)
    contexts = {
        "github.token": environment.pop("GITHUB_TOKEN"),
        "github.action_path": str(source),
        "github.event_name": environment["GITHUB_EVENT_NAME"],
        "github.ref_type": "tag" if "refs/tags/" in environment["GITHUB_REF"] else "branch",
        "runner.temp": environment["RUNNER_TEMP"],
    }
    assert inputs.keys() <= action["inputs"].keys()
    for name, declared in action["inputs"].items():
        contexts[f"inputs.{name}"] = expand(inputs.get(name, declared["default"]), contexts)
    status, log = 0, ""
    for number, step in enumerate(action["runs"]["steps"]):
        if status or evaluate(step.get("if", "1 == 1"), contexts) != "true":
            continue
        if "uses" in step:
            given = {name: expand(value, contexts) for name, value in step["with"].items()}
            outputs = _Actions(github, environment, given).play(step["uses"])
        else:
            output = Path(f"{environment['GITHUB_OUTPUT']}-{number}")
            done = _shell(step, contexts, environment | {"GITHUB_OUTPUT": str(output)})
            status = 0 if step.get("continue-on-error") else done.returncode
            outputs, log = read_outputs(output), log + done.stdout
        contexts |= {f"steps.{step.get('id')}.outputs.{n}": v for n, v in outputs.items()}
    outputs = {name: expand(o["value"], contexts) for name, o in action["outputs"].items()}
    return Outcome(status, outputs, read_text(Path(environment["GITHUB_STEP_SUMMARY"])), log)


def _shell(step, contexts, environment):
    assert step["shell"] == "bash" and "${{" not in step["run"]
    own = {name: expand(value, contexts) for name, value in step.get("env", {}).items()}
    folder = expand(step.get("working-directory", environment["GITHUB_WORKSPACE"]), contexts)
    return run_shell(step["run"], folder, environment | own)


class _Actions(Struct):
    github: object
    environment: dict
    given: dict

    def play(self, name):
        return {
            "actions/cache/restore": self._restore,
            "actions/cache/save": self._save,
            "actions/upload-artifact": self._upload,
            "actions/setup-python": lambda: {"python-path": sys.executable},  # in release 0.1.0
        }[name.partition("@")[0]]() or {}

    def _restore(self):
        """The nearest scope wins, and a key matches by its start."""
        base = self.environment.get("GITHUB_BASE_REF")
        for ref in (self.environment["GITHUB_REF"], f"refs/heads/{base}", "refs/heads/main"):
            for entry in reversed(self.github.caches):
                if entry["ref"] == ref and entry["key"].startswith(self.given["key"]):
                    archive = self.github.archives[entry["id"]]
                    self.github.restored.append(entry)
                    subprocess.run([*TAR, "-xf", "-"], input=archive, stderr=subprocess.DEVNULL)
                    return

    def _save(self):
        archive = subprocess.check_output([*TAR, "-cf", "-", self.given["path"]])
        self.github.add_cache(self.given["key"], self.environment["GITHUB_REF"], archive)

    def _upload(self):
        path, is_zipped = Path(self.given["path"]), self.given.get("archive") != "false"
        if path.is_dir():
            content = zipped_folder(path)
        else:
            content = zipped({path.name: path.read_bytes()}) if is_zipped else path.read_bytes()
        self.github.add_artifact(
            content,
            name=self.given["name"] if is_zipped else path.name,
            fork=self.github.read_only,
            event=self.environment["GITHUB_EVENT_NAME"],
            branch=self.environment["GITHUB_REF"].removeprefix("refs/heads/"),
        )
