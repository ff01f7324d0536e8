"""The user's git settings that decide what a file on disk becomes in a commit.

These are the rules for line ends and ignored files, and clean filters such as Git LFS and
git-crypt. A filter is a program, so it runs only where `git status` would run it: git does not
take settings from a repository that belongs to another user.
"""

import os
import shlex
import shutil
from pathlib import Path

from faultcast.mining.git.process import ISOLATION, decode, run_git
from faultcast.mining.git.repository import Repository

_CORE = (
    r"core\.(autocrlf|eol|excludesfile|attributesfile|filemode|ignorecase|symlinks|precompose.*)"
)
_FILTERS = r"filter\..*\.(clean|process|required)"
_SETUP = "FAULTCAST_FILTER_SETUP"
_OUR_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


def working_environment(repository: Repository, top: Path) -> dict[str, str]:
    """Variables that make the scratch repository read the folder `top` as the user's does."""
    (repository.scratch / "info").mkdir(exist_ok=True)
    for name in ("info/exclude", "info/attributes"):
        if (repository.git_dir / name).is_file():
            shutil.copyfile(repository.git_dir / name, repository.scratch / name)
    settings = {"core.bare": "false"} | _user_settings(repository, top)
    env = {"GIT_CONFIG_COUNT": str(len(settings)), _SETUP: _filter_setup(repository)}
    for number, (name, value) in enumerate(settings.items()):
        is_program = value and name.endswith((".clean", ".process"))
        env[f"GIT_CONFIG_KEY_{number}"] = name
        env[f"GIT_CONFIG_VALUE_{number}"] = f'eval "${_SETUP}"; {value}' if is_program else value
    return env


def _user_settings(repository: Repository, top: Path) -> dict[str, str]:
    own = {name: os.environ.get(name) for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")}
    wanted = ("config", "-z", "--get-regexp", f"^({_CORE}|{_FILTERS})$")
    settings = _parse(run_git(top, *wanted, env=own, ok=1))
    trusting = {"GIT_CONFIG_GLOBAL": str(repository.origin.trust)}
    for name in _parse(run_git(top, *wanted, env=trusting, ok=1)).keys() - settings.keys():
        if name.startswith("filter."):
            # git refuses this filter. Failing is safer than reading a file without it.
            driver = name.rpartition(".")[0]
            settings |= {f"{driver}.clean": "false", f"{driver}.required": "true"}
    return settings


def _parse(listing: bytes) -> dict[str, str]:
    entries = (entry.partition("\n") for entry in decode(listing).split("\0")[:-1])
    return {name: value if has_value else "true" for name, has_value, value in entries}


def _filter_setup(repository: Repository) -> str:
    """Shell commands that show a filter the user's repository again, where it keeps its keys."""
    # Git LFS would otherwise store each file that it reads, and install its hooks.
    elsewhere = {
        "GIT_CONFIG_COUNT": "2",
        "GIT_CONFIG_KEY_0": "lfs.storage",
        "GIT_CONFIG_VALUE_0": str(repository.scratch / "lfs"),
        "GIT_CONFIG_KEY_1": "core.hooksPath",
        "GIT_CONFIG_VALUE_1": str(repository.scratch / "unused-hooks"),
    }
    restored = {name: os.environ[name] for name in ISOLATION if name in os.environ} | elsewhere
    exports = (f"{name}={shlex.quote(value)}" for name, value in restored.items())
    return f"unset {' '.join([*ISOLATION, *_OUR_VARIABLES])}; export {' '.join(exports)}"
