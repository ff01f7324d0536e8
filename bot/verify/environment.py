"""The environment of the test command: no tokens, and paths that lead into the scratch copy."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from faultcast.bot.verify.scratch import Scratch
from faultcast.mining.support.errors import FaultcastError

_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run")
_TOKEN_NAME = re.compile(
    r"(?:^|_)(?:\w*TOKEN|JWT|PAT)(?:_|$)|^CI_\w*PASSWORD$|^CI_REPOSITORY_URL$", re.IGNORECASE
)
_TOKEN_VALUE = re.compile(r"\b(?:gh[opsur]_|github_pat_|gl[a-z]{2,5}-)[\w-]{20}")
# Our own settings, git's (which can name the user's index), and the ways to steer later CI steps.
_WITHHELD_NAME = re.compile(
    r"(?:FAULTCAST|INPUT|ACTIONS|JIRA)_|GIT_(?!AUTHOR_|COMMITTER_)"
    r"|GITHUB_(?:ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$"
)
_SHORTEST_TOKEN = 16


def refuse_privileged_event() -> None:
    """Under these events a job holds the repository's secrets, even for a stranger's change."""
    if (event := os.environ.get("GITHUB_EVENT_NAME")) in _PRIVILEGED_EVENTS:
        raise FaultcastError(
            f"verify runs the change's code, so it is refused under `{event}`. "
            "Run it in a workflow on `pull_request`."
        )


def without_tokens(variables: Mapping[str, str]) -> dict[str, str]:
    """A variable goes if its name or value marks a token, or if it holds another one's token."""
    tokens = [
        value
        for name, value in variables.items()
        if _TOKEN_NAME.search(name) and len(value) >= _SHORTEST_TOKEN
    ]
    return {
        name: value
        for name, value in variables.items()
        if not (_TOKEN_NAME.search(name) or _WITHHELD_NAME.match(name))
        and not (_TOKEN_VALUE.search(value) or any(token in value for token in tokens))
    }


def command_environment(scratch: Scratch) -> dict[str, str]:
    """Also makes the folders that the variables name."""
    move = scratch.move
    variables = {name: move.in_text(value) for name, value in without_tokens(os.environ).items()}
    temporary, startup = scratch.folder / "tmp", scratch.folder / "python"
    temporary.mkdir()
    startup.mkdir()
    shutil.copy(Path(__file__).with_name("python_startup.py"), startup / "sitecustomize.py")
    python_path = filter(None, [str(startup), variables.get("PYTHONPATH")])
    variables |= {
        "PWD": str(scratch.start),
        "TMPDIR": str(temporary),
        "PYTHONPATH": os.pathsep.join(python_path),
        "FAULTCAST_ORIGINAL": str(move.original),
        "FAULTCAST_COPY": str(move.copy),
        # One failure is enough.
        "PYTEST_ADDOPTS": f"-x {variables.get('PYTEST_ADDOPTS', '')}",
    }
    if _shares_cargo_output(variables, move.copy):
        target = str(scratch.start / "target")
        variables |= {"CARGO_TARGET_DIR": target, "CARGO_BUILD_BUILD_DIR": target}
    return variables


def _shares_cargo_output(variables: Mapping[str, str], copy: Path) -> bool:
    """Whether cargo would build outside the copy, where the user would later run altered code."""
    names = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
    if folders := [variables[name] for name in names if name in variables]:
        return not all((copy / folder).resolve().is_relative_to(copy) for folder in folders)
    home = Path(variables.get("CARGO_HOME") or Path.home() / ".cargo")
    settings = [*home.glob("config*"), *copy.glob(".cargo/config*")]
    return any(
        re.search(rb"(?m)^[^#\n]*(?:target|build)-dir", file.read_bytes())
        for file in settings
        if file.is_file()
    )
