"""A job's virtual environment: Faultcast and its locked dependencies, apart from the job's own.

It stays in the runner's tool cache, where a self-hosted runner finds it again.
"""

import hashlib
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from faultcast.bot.forges.install.folders import is_sealed, remove, seal
from faultcast.bot.forges.install.layout import SOURCE, package_folders
from faultcast.bot.forges.install.packages import Pip, gpu_driver, install_lock, own_pip

OLDEST_DRIVER = "525.60.13"  # for CUDA 12. A container may have a GPU and no nvidia-smi.


@dataclass(frozen=True)
class Environment:
    source: Path
    home: Path
    lock_name: str
    driver: str = ""
    torch_index: str = ""

    @classmethod
    def for_scoring(cls, environ: Mapping[str, str]) -> Self:
        return cls(SOURCE, _home(environ), "score")

    @classmethod
    def for_training(cls, environ: Mapping[str, str], device: str, torch_index: str) -> Self:
        driver = (gpu_driver() or OLDEST_DRIVER) if device == "cuda" else ""
        return cls(SOURCE, _home(environ), "train", driver, torch_index)

    @property
    def lock(self) -> Path:
        return self.source / "requirements" / f"{self.lock_name}.txt"

    @cached_property
    def folder(self) -> Path:
        """The folder, whose name changes with the machine, the lock file or our source."""
        machine = sys.platform, platform.machine(), platform.libc_ver(), platform.mac_ver()[0]
        made_from = machine, sys.base_prefix, sys.version, self.driver, self.torch_index
        digest = hashlib.sha256(repr(made_from).encode() + self.lock.read_bytes())
        folders = package_folders(self.source).values()
        for file in sorted(file for folder in folders for file in folder.rglob("*")):
            if file.is_file() and file.parent.name != "__pycache__":
                digest.update(file.read_bytes())
        return self.home / f"{self.lock_name}-{digest.hexdigest()[:16]}"

    @property
    def python(self) -> Path:
        return _python_in(self.folder)

    def install(self) -> None:
        """Runners may share the tool cache, so it is built aside and appears whole."""
        if self.folder.exists():
            if is_sealed(self.folder):
                return
            remove(self.folder)
        self.home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.home) as scratch:
            draft = Path(scratch, "draft")
            install_lock(_create(draft), self.lock, self.driver, self.torch_index)
            self.finish(draft)

    def finish(self, draft: Path) -> None:
        """Add our source to the dependencies, and move the whole into its place."""
        for package, folder in package_folders(self.source).items():
            target = site_packages(draft) / package
            shutil.copytree(folder, target, ignore=shutil.ignore_patterns("*.pyc"))
        seal(draft)
        with suppress(OSError):  # another runner was quicker
            draft.rename(self.folder)

    def compile(self, module: str) -> None:
        """Leave the bytecode of what `module` imports, and of nothing else."""
        subprocess.run([self.python, "-I", "-c", f"import {module}"], check=True)


def site_packages(folder: Path) -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": folder}))


def _home(environ: Mapping[str, str]) -> Path:
    return Path(environ.get("RUNNER_TOOL_CACHE") or SOURCE / "build", "faultcast")


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _create(folder: Path) -> Pip:
    """Debian packs pip and the means to add it to an environment apart, so either will do."""
    has_pip = find_spec("pip") is not None
    python = _python_in(folder)
    venv.create(folder, symlinks=sys.platform != "win32", with_pip=not has_pip)
    lent_pip = Pip(python, [sys.executable, "-I", "-m", "pip", "--python", str(python)])
    return lent_pip if has_pip else own_pip(python)
