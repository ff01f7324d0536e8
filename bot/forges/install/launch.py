"""`./run` in a pipeline: installs what this job needs, then runs the command."""

import os
import subprocess
import sys
from collections.abc import Mapping

from faultcast.bot.forges.github import triggers as github
from faultcast.bot.forges.gitlab import triggers as gitlab
from faultcast.bot.forges.install.environment import Environment

FAILED = 2
# For each command: whether a job trains, and how the names of its options start.
FORGES = {"action": (github.is_training, "INPUT_"), "gitlab": (gitlab.is_training, "FAULTCAST_")}


def environment_for(command: str, environ: Mapping[str, str]) -> Environment:
    is_training, prefix = FORGES[command]
    if not is_training(environ):
        return Environment.for_scoring(environ)
    device, index = (environ.get(prefix + name, "").strip() for name in ("DEVICE", "TORCH_INDEX"))
    return Environment.for_training(environ, device, index)


def main(command: str, *arguments: str) -> int:
    if command == "ask-tests":
        environment = Environment.for_scoring(os.environ)
        module = ["faultcast.bot.review.asking_tests", *arguments]
    else:
        environment = environment_for(command, os.environ)
        module = ["faultcast", command]
    try:
        environment.install()
    except subprocess.CalledProcessError:
        print(
            "Error: Faultcast could not be installed. pip gives the cause above.", file=sys.stderr
        )
        return FAILED
    # Not in the workspace, and with -I, so that no process imports the checkout's code.
    python = [str(environment.python), "-I", "-X", "utf8"]
    return subprocess.call([*python, "-m", *module], cwd=environment.home)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
