"""Installs a lock file, with the build of torch that suits the machine.

`./run` and the Dockerfile run it alone: `python -I packages.py LOCK` installs into that Python.
pip installs everything that it can, so that a machine's own mirror and certificates count.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

UV = "uv==0.12.5"  # it knows which of PyTorch's indexes suits a driver


@dataclass(frozen=True)
class Pip:
    python: Path  # what it installs into
    command: Sequence[str]

    def install(self, *arguments: str, silent: bool = False) -> None:
        # pip may restart itself in the new environment, where the job's PYTHONPATH must not count.
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        options = ("--quiet", "--disable-pip-version-check", "--no-compile")
        command = [*self.command, "install", *options, *arguments]
        subprocess.run(command, check=True, env=env, capture_output=silent)


def own_pip(python: Path) -> Pip:
    return Pip(python, [str(python), "-I", "-m", "pip"])


def gpu_driver() -> str:
    """The version of NVIDIA's driver, or nothing. The variable serves where no GPU is at hand."""
    if named := os.environ.get("UV_CUDA_DRIVER_VERSION"):
        return named
    try:
        query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
        return subprocess.check_output(query, text=True).partition("\n")[0].strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def install_lock(pip: Pip, lock: Path, driver: str = "", torch_index: str = "") -> None:
    """With no `driver`, torch is a CPU build. `torch_index` overrules that choice."""
    if torch := re.search(r"^torch==[\w.]+", lock.read_text("utf-8"), re.MULTILINE):
        if torch_index:
            pip.install("--no-deps", "--index-url", torch_index, torch[0])
        elif driver or sys.platform == "linux":  # elsewhere pip's own build is for the CPU
            _install_torch(pip, torch[0], driver)
    pip.install("--requirement", str(lock))


def _install_torch(pip: Pip, torch: str, driver: str) -> None:
    if not driver and _pip_finds(pip, f"{torch}+cpu"):
        return
    try:
        _install_with_uv(pip, torch, driver)
    except subprocess.CalledProcessError:
        print(
            "Warning: PyTorch's own index gave no build for this machine, so pip's default one "
            "follows. On Linux it brings gigabytes of CUDA libraries, for the newest drivers.",
            file=sys.stderr,
        )


def _pip_finds(pip: Pip, requirement: str) -> bool:
    try:
        pip.install("--no-deps", requirement, silent=True)
    except subprocess.CalledProcessError:
        return False
    return True


def _install_with_uv(pip: Pip, torch: str, driver: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pip.install("--target", folder, UV)
        scripts = os.pathsep.join(str(Path(folder, name)) for name in ("bin", "Scripts"))
        backend = f"--torch-backend={'auto' if driver else 'cpu'}"
        options = ("--no-cache", "--no-deps", "--python", str(pip.python), backend)
        subprocess.run(
            [shutil.which("uv", path=scripts) or "uv", "pip", "install", *options, torch],
            check=True,
            cwd=folder,  # uv reads the settings of the project that it is started in
            env=os.environ | ({"UV_CUDA_DRIVER_VERSION": driver} if driver else {}),
        )


if __name__ == "__main__":
    index = os.environ.get("TORCH_INDEX", "")
    install_lock(own_pip(Path(sys.executable)), Path(sys.argv[1]), gpu_driver(), index)
