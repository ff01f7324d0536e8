import subprocess
import sys

import pytest

from faultcast.bot.cli.main import cli


@pytest.mark.parametrize("command", sorted(cli.commands))
def test_every_command_has_an_example(faultcast, command):
    code, out, _ = faultcast(command, "--help")
    assert code == 0
    assert f"faultcast {command}" in " ".join(out.partition("Example:")[2].split())


def test_a_missing_extra_is_named(repo):
    script = "import sys; sys.modules['torch'] = None; import faultcast.__main__"
    done = subprocess.run([sys.executable, "-c", script, "train", repo.path], capture_output=True)
    assert done.returncode == 2
    assert b"pip install '.[train]'" in done.stderr
