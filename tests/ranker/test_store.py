import errno
import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage import folders as store
from faultcast.models.storage.folders import (
    BUILTIN,
    ModelError,
    check_writable,
    read_manifest,
    write_model,
)
from faultcast.models.storage.loading import load_model


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUILTIN, tmp_path / "model")


def writing(content):
    def write_parts(parts):
        (parts / "ranker.npz").write_bytes(content)
        return read_manifest(BUILTIN)

    return write_parts


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".lock")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_new_model_replaces_the_old_and_leaves_other_files(folder):
    (folder / "parts-list").mkdir()
    manifest = write_model(folder, writing(b"new"))
    assert visible(folder) == ["manifest.json", manifest.parts, "parts-list"]
    assert read_manifest(folder) == manifest


def test_a_full_disk_leaves_the_old_model(folder):
    def fail(parts):
        writing(b"half")(parts)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        write_model(folder, fail)
    assert visible(folder) == visible(BUILTIN)
    assert load_model(folder).manifest == load_model(BUILTIN).manifest


@pytest.mark.parametrize("moves", [0, 1])
def test_a_kill_at_any_step_leaves_the_old_model_and_the_next_run_tidies_up(folder, moves):
    script = f"""
import os, pathlib, signal
from faultcast.models.storage import folders as store
move, done = store._move_durably, []
def move_or_die(source, target):
    if len(done) == {moves}:
        os.kill(os.getpid(), signal.SIGKILL)
    done.append(move(source, target))
store._move_durably = move_or_die
def write_parts(parts):
    (parts / "ranker.npz").write_bytes(b"new")
    return store.read_manifest(store.BUILTIN)
store.write_model(pathlib.Path({str(folder)!r}), write_parts)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert load_model(folder).manifest == load_model(BUILTIN).manifest
    manifest = write_model(folder, writing(b"newer"))
    assert visible(folder) == ["manifest.json", manifest.parts]


def test_runs_at_once_leave_one_whole_model(folder):
    with ThreadPoolExecutor(4) as pool:
        written = list(pool.map(lambda n: write_model(folder, writing(b"%d" % n)), range(8)))
    assert read_manifest(folder) in written
    assert len(visible(folder)) == 2


def test_a_truncated_file_is_named(folder):
    [ranker] = folder.glob("*/ranker.npz")
    ranker.write_bytes(ranker.read_bytes()[:-1])
    with pytest.raises(ModelError, match=r"ranker\.npz does not match its digest"):
        load_model(folder)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 99, "kind": "something new"}, "from a newer release"),
        ({"parts": "../elsewhere"}, "manifest.json is not valid"),
        ({"parts": "absent"}, "npz cannot be read"),
        ({"digests": {}}, "npz has no digest"),
    ],
)
def test_an_unusable_manifest_is_explained(folder, changes, message):
    edit_manifest(folder, **changes)
    with pytest.raises(ModelError, match=message):
        load_model(folder)


def test_a_model_over_the_size_limit_is_refused_unread(folder):
    [ranker] = folder.glob("*/ranker.npz")
    with ranker.open("r+b") as file:
        file.truncate(store.MAX_MODEL_BYTES + 1)
    with pytest.raises(ModelError, match="over 2 GiB"):
        load_model(folder)


def test_another_programs_manifest_is_never_replaced(tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(FaultcastError, match="not a Faultcast model's"):
        check_writable(tmp_path)
