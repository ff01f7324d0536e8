"""Installing on a bare machine. Made-up packages and programs stand in for all downloads."""

import hashlib
import io
import platform
import shutil
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from faultcast.bot.forges.install import packages
from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.forges.install.launch import environment_for
from faultcast.bot.forges.install.layout import SOURCE, package_folders
from tests.support.composite import copy_source, lend_our_packages, run_action, run_shell
from tests.support.documented import ROOT
from tests.support.github import serve, zipped
from tests.support.project import java

INSTALLER = ROOT / "bot/forges/install"
TOOLS = "bash cat chmod curl dirname git grep gzip ln mkdir mktemp rm sha256sum shasum tar tr uname"


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def environment(tmp_path):
    for folder in ("requirements", *(folder.name for folder in package_folders(SOURCE).values())):
        (tmp_path / folder).mkdir()
    (tmp_path / "requirements/score.txt").write_text("# nothing\n")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return Environment(tmp_path, tmp_path / "tools", "score")


def test_an_environment_is_made_once_and_again_when_damaged(environment, tmp_path, monkeypatch):
    def installed():
        environment.install()
        return subprocess.check_output([environment.python, "-I", "-m", "faultcast"])

    locks = []
    monkeypatch.setattr(packages.Pip, "install", lambda _, *arguments: locks.append(arguments))
    (tmp_path / "api/__main__.py").write_text("import faultcast.bot.ours")
    (tmp_path / "bot/ours.py").write_text("print('found')")
    assert (installed(), installed(), len(locks)) == (b"found\n", b"found\n", 1)
    next(environment.folder.rglob("ours.py")).write_text("print('fouNd')")
    assert (installed(), len(locks)) == (b"found\n", 2)


@pytest.mark.parametrize("changed", ["requirements/score.txt", "bot/ours.py"])
def test_a_new_release_gets_a_new_environment(environment, tmp_path, changed):
    before = environment.folder
    (tmp_path / changed).write_text("click==8.2\n")
    assert replace(environment).folder != before


@pytest.mark.parametrize(
    ("command", "variables", "lock", "driver"),
    [
        ("action", {"GITHUB_EVENT_NAME": "pull_request", "INPUT_DEVICE": "cuda"}, "score", ""),
        ("action", {"GITHUB_EVENT_NAME": "schedule"}, "train", ""),
        ("action", {"INPUT_MODE": "train", "INPUT_DEVICE": "cuda"}, "train", "550.54.15"),
        ("gitlab", {"CI_PIPELINE_SOURCE": "merge_request_event"}, "score", ""),
        (
            "gitlab",
            {"CI_PIPELINE_SOURCE": "schedule", "FAULTCAST_DEVICE": "cuda"},
            "train",
            "550.54.15",
        ),
    ],
)
def test_what_a_job_on_a_gpu_runner_needs(tmp_path, monkeypatch, command, variables, lock, driver):
    script(tmp_path / "nvidia-smi", "echo 550.54.15; echo 550.54.15")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("UV_CUDA_DRIVER_VERSION", raising=False)
    needed = environment_for(command, variables)
    assert (needed.lock_name, needed.driver) == (lock, driver)
    assert needed.folder != replace(needed, driver="580.1").folder


def test_a_gpu_that_is_asked_for_gets_a_cuda_build_without_nvidia_smi(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("UV_CUDA_DRIVER_VERSION", raising=False)
    assert (packages.gpu_driver(), Environment.for_training({}, "cuda", "").driver) == (
        "",
        "525.60.13",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere pip's own torch is for the CPU")
@pytest.mark.parametrize(
    ("driver", "index", "refused", "source"),
    [
        ("", "", "nothing", ["pip --no-deps torch==2.13.0+cpu"]),
        ("", "", "+cpu", ["uv --torch-backend=cpu torch==2.13.0"]),
        ("550.54.15", "", "nothing", ["uv --torch-backend=auto torch==2.13.0 550.54.15"]),
        ("550.54.15", "mirror", "nothing", ["pip --no-deps --index-url mirror torch==2.13.0"]),
        ("550.54.15", "", "backend", []),
    ],
)
def test_where_torch_comes_from(tmp_path, capsys, driver, index, refused, source):
    log, refuse = tmp_path / "log", f'case "$*" in *{refused}*) exit 1;; esac'
    uv = script(tmp_path / "uv", f"{refuse}\necho uv $7 $8 $UV_CUDA_DRIVER_VERSION >> {log}")
    give_uv = f'if [ "$1" = --target ]; then mkdir "$2/bin"; exec cp {uv} "$2/bin"; fi'
    pip = script(tmp_path / "pip", f"shift 4\n{refuse}\n{give_uv}\necho pip $* >> {log}")
    (lock := tmp_path / "lock").write_text("numpy==2.0\ntorch==2.13.0\n")
    packages.install_lock(packages.Pip(Path("python"), [pip]), lock, driver, index)
    assert log.read_text().splitlines() == [*source, f"pip --requirement {lock}"]
    assert ("Warning" in capsys.readouterr().err) == (not source)


def test_real_pip_takes_a_cpu_build_that_its_own_settings_offer(
    environment, tmp_path, monkeypatch, capsys
):
    for version in ("0.1", "0.1+cpu"):
        info = f"torch-{version}.dist-info"
        files = {
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/RECORD": "",
        }
        (tmp_path / f"torch-{version}-py3-none-any.whl").write_bytes(zipped(files))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    environment.lock.write_text("torch==0.1\n")
    environment.install()
    assert [it.name for it in environment.folder.rglob("torch*")] == ["torch-0.1+cpu.dist-info"]
    assert "Warning" not in capsys.readouterr().err


@pytest.fixture
def bare_machine(tmp_path):
    """Its only Python is too old."""
    script(tmp_path / "bin/python3", "exit 1")
    for tool in filter(None, map(shutil.which, TOOLS.split())):
        (tmp_path / "bin" / Path(tool).name).symlink_to(tool)
    return {"PATH": str(tmp_path / "bin"), "PYTHON": "", "RUNNER_TOOL_CACHE": str(tmp_path / "tc")}


@pytest.fixture
def uv_release():
    """A server with a uv whose Python is ours."""
    body = f"""#!/bin/sh
    mkdir -p "$7/cpython-3.11/bin" && cd "$7/cpython-3.11/bin"
    printf '#!/bin/sh\\nexec {sys.executable} "$@"' > python3 && chmod +x python3
    """.encode()
    archive, member = io.BytesIO(), tarfile.TarInfo("uv-any/uv")
    member.size, member.mode = len(body), 0o755
    with tarfile.open(fileobj=archive, mode="w:gz") as bundle:
        bundle.addfile(member, io.BytesIO(body))
    asked = []
    with serve(lambda _, path, *__: asked.append(path) or (200, {}, archive.getvalue())) as server:
        server.asked, server.digest = asked, hashlib.sha256(archive.getvalue()).hexdigest()
        server.variables = {
            "UV_INSTALLER_GITHUB_BASE_URL": f"http://127.0.0.1:{server.server_port}"
        }
        yield server
        server.shutdown()


def test_the_action_comments_on_a_machine_with_no_python(
    project, github, tmp_path, bare_machine, uv_release
):
    source = tmp_path / "action"
    copy_source(source)
    digests = source / "bot/forges/install/uv.sha256"
    lines = digests.read_text().splitlines()
    digests.write_text("".join(f"{uv_release.digest}{line[64:]}\n" for line in lines))
    lend_our_packages(replace(Environment.for_scoring(bare_machine), source=source))
    trigger = project.open_pull({"src/Cart.java": java("Cart", 5)})
    variables = project.environment(trigger, None) | bare_machine | uv_release.variables
    outcome = run_action(github, variables, {}, source)
    assert (outcome.status, len(github.comments)) == (0, 1), outcome.log
    (asked,) = uv_release.asked
    version, machine = packages.UV.removeprefix("uv=="), platform.machine()
    assert f"/download/{version}/uv-{machine.replace('arm64', 'aarch64')}-" in asked


def test_a_download_that_is_not_the_pinned_one_is_not_run(bare_machine, uv_release):
    done = run_shell("bash with-python -V", INSTALLER, bare_machine | uv_release.variables)
    assert (done.returncode, "does not match its digest" in done.stdout) == (2, True)


@pytest.mark.parametrize(
    "place", ["bin/python3.12", "bin/python", "tc/Python/3.11.9/x64/bin/python3"]
)
def test_a_python_of_the_machine_spares_the_download(tmp_path, bare_machine, uv_release, place):
    script(tmp_path / place, f'exec {sys.executable} "$@"')
    done = run_shell(
        "bash with-python -c 'print(7)'", INSTALLER, bare_machine | uv_release.variables
    )
    assert (done.stdout, uv_release.asked) == ("7\n", [])


def test_a_python_that_is_too_new_for_the_locked_packages_is_passed_over(tmp_path, bare_machine):
    as_new = "import sys; sys.version_info = (3, 15, 0); exec(sys.argv[1])"
    script(tmp_path / "bin/python3", f'exec {sys.executable} -c "{as_new}" "$3"')
    script(tmp_path / "bin/python3.13", f'exec {sys.executable} "$@"')
    asked = "bash with-python -c 'import sys; print(sys.version_info[1])'"
    assert run_shell(asked, INSTALLER, bare_machine).stdout == f"{sys.version_info[1]}\n"


def test_alpine_is_refused_with_the_cause(bare_machine):
    done = run_shell("bash with-python -V", INSTALLER, bare_machine | {"OSTYPE": "linux-musl"})
    assert (done.returncode, "no build for Alpine" in done.stdout) == (2, True)


@pytest.mark.parametrize("module", ["install.launch", "github.caching"])
def test_what_runs_first_needs_no_package_and_nothing_that_windows_lacks(module):
    code = (
        "import runpy, sys; sys.modules.update(fcntl=None, pwd=None, grp=None, resource=None);"
        f"sys.argv[1:] = ['faultcast.bot.forges.{module}', 'no such command'];"
        "runpy.run_path('bootstrap.py', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-IS", "-c", code], cwd=INSTALLER, capture_output=True)
    assert done.stderr.endswith(b"KeyError: 'no such command'\n")
