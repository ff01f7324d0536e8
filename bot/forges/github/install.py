"""Installs Faultcast and its locked dependencies into a virtual environment of its own.

action.yml runs this before anything is installed, so it needs only the standard library.
The environment stays in the runner's tool cache, where a self-hosted runner finds it again.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

TRAINING_EVENTS = ("schedule", "workflow_dispatch")
# Where each folder of the source is installed, as in pyproject.toml.
PACKAGES = {
    "api": "faultcast",
    **{name: f"faultcast/{name}" for name in ("bot", "mining", "models")},
}


def is_training(mode: str, event_name: str) -> bool:
    return mode == "train" or (mode in ("", "auto") and event_name in TRAINING_EVENTS)


@dataclass(frozen=True)
class Plan:
    source: Path
    lock: Path
    torch_index: str
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "bin/python"

    @property
    def site_packages(self) -> Path:
        return Path(sysconfig.get_path("purelib", "venv", {"base": self.folder}))

    @property
    def finished(self) -> Path:
        return self.folder / "finished"


def make_plan(source: Path, environ: Mapping[str, str]) -> Plan:
    training = is_training(environ.get("INPUT_MODE", ""), environ["GITHUB_EVENT_NAME"])
    lock = source / "requirements" / ("train.txt" if training else "score.txt")
    cpu_torch = training and environ.get("INPUT_DEVICE") != "cuda"
    torch_index = environ.get("INPUT_TORCH_INDEX", "") if cpu_torch else ""
    identity = repr(
        (lock.read_text(), torch_index, _source_digest(source), sys.base_prefix, sys.version)
    )
    name = f"{lock.stem}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    return Plan(source, lock, torch_index, Path(environ["RUNNER_TOOL_CACHE"], "faultcast", name))


def install(plan: Plan) -> None:
    plan.folder.parent.mkdir(parents=True, exist_ok=True)
    with plan.folder.with_suffix(".lock").open("w") as guard:
        fcntl.flock(guard, fcntl.LOCK_EX)  # several runners may share one tool cache
        if plan.finished.exists():
            return
        venv.create(plan.folder, clear=True, symlinks=True)
        if plan.torch_index:
            torch = re.findall(r"^torch==[\w.]+", plan.lock.read_text(), re.MULTILINE)[0]
            _pip_install(plan, "--no-deps", "--index-url", plan.torch_index, torch)
        _pip_install(plan, "--requirement", str(plan.lock))
        copy_source(plan)


def copy_source(plan: Plan) -> None:
    for folder, package in PACKAGES.items():
        shutil.copytree(plan.source / folder, plan.site_packages / package)
    plan.finished.touch()


def _source_digest(source: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(file for folder in PACKAGES for file in (source / folder).rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _pip_install(plan: Plan, *arguments: str) -> None:
    pip = [sys.executable, "-I", "-m", "pip", "--python", str(plan.python), "install"]
    quiet = ["--quiet", "--disable-pip-version-check", "--no-compile"]
    # pip restarts itself in the new environment, where the job's own PYTHONPATH must not count.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    subprocess.run([*pip, *quiet, *arguments], check=True, env=env)


def main() -> None:
    plan = make_plan(Path(__file__).resolve().parents[3], os.environ)
    install(plan)
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"python={plan.python}\n")


if __name__ == "__main__":
    main()
