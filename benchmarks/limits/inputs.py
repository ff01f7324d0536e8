"""Repositories and files at and past Faultcast's limits."""

import subprocess
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from benchmarks.fuzz_languages import path_of
from benchmarks.limits.shapes import SHAPES, text_of
from faultcast.mining.git.process import run_git
from faultcast.syntax.languages.registry import LANGUAGES

Files = Mapping[str, str]
Command = list[str | Path]  # the arguments of `python`
Input = Callable[[Path], list[Command]]  # fills an empty folder, and says what to run on it

MIB = 1 << 20
_FILE_BYTES = 1_000_000
_FAULTCAST: Command = ["-m", "faultcast"]
_UNPACK = """
import sys, pathlib
from faultcast.bot.review.archives import ArtifactError, unpack
from faultcast.models.storage.folders import MAX_MODEL_BYTES
try:
    unpack(open(sys.argv[1], "rb"), pathlib.Path(sys.argv[2]), MAX_MODEL_BYTES)
except ArtifactError:
    sys.exit(2)
"""


def commit_all(folder: Path, *versions: Files) -> Path:
    """Makes a repository with one commit for each version of its files."""
    (repo := folder / "repo").mkdir()
    run_git(repo, "init", "-q", "-b", "main")
    command = ["git", "fast-import", "--quiet"]
    with subprocess.Popen(command, cwd=repo, stdin=subprocess.PIPE, text=True) as process:
        assert process.stdin
        for day, files in enumerate(versions):
            author = f"dev <dev@example.com> {1_600_000_000 + 86_400 * day} +0000"
            process.stdin.write(f"commit refs/heads/main\ncommitter {author}\n")
            process.stdin.write("data 3\nFix\ndeleteall\n")
            for path, text in files.items():
                process.stdin.write(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    return repo


def _score(repo: Path) -> Command:
    return [*_FAULTCAST, "score", repo, "--base", "HEAD^", "--head", "HEAD", "--format", "json"]


def _mine(repo: Path) -> Command:
    return [*_FAULTCAST, "mine", repo, "--out", repo.parent / "out"]


def _change(folder: Path, before: Files, after: Files) -> list[Command]:
    repo = commit_all(folder, before, after)
    return [_score(repo), _mine(repo)]


def _class(number: int, value: int = 1, methods: int = 3) -> str:
    method = "  int m{0}(int a) {{\n    return a * {1} + {0} + {2};\n  }}\n"
    body = "".join(method.format(at, number, value if at == 0 else 0) for at in range(methods))
    return f"class C{number} {{\n{body}}}\n"


def _classes(count: int, value: int = 1, folder: str = "src") -> Files:
    return {f"{folder}/C{number}.java": _class(number, value) for number in range(count)}


def in_one_method(lines: list[str]) -> Files:
    return {"A.java": "class A {\nvoid f() {\n" + "".join(lines) + "}\n}\n"}


def _every_other_line(folder: Path, count: int) -> list[Command]:
    lines = [f"g{number}(a);\n" for number in range(count)]
    return _change(folder, in_one_method(lines), in_one_method(lines[::2]))


def _edits_in_one_method(folder: Path) -> list[Command]:
    lines = [f"if (a{number}) g(a);\n" for number in range(30_000)]
    edited = [line.replace("(a", "(!a") if at % 31 == 0 else line for at, line in enumerate(lines)]
    return _change(folder, in_one_method(lines), in_one_method(edited))


def _reversed_methods(folder: Path) -> list[Command]:
    methods = [f"int m{number}() {{ return {number}; }}\n" for number in range(20_000)]
    before, after = ({"A.java": f"class A {{\n{''.join(m)}}}\n"} for m in (methods, methods[::-1]))
    return _change(folder, before, after)


def _many_lines(folder: Path) -> list[Command]:
    after = "g();\n\n\n" * 30_000
    return _change(folder, in_one_method(["\n" * 60_000]), in_one_method([after]))


def _large_change(folder: Path, files: int) -> list[Command]:
    text = _class(0, methods=18_000)[:-2] + "// %d\n}\n"
    after = {f"src/C{number}.java": text % number for number in range(files)}
    return _change(folder, _classes(1, folder="old"), after)


def _reformatted(folder: Path) -> list[Command]:
    before = {f"src/C{number}.java": _class(number, methods=60) for number in range(2000)}
    return _change(
        folder, before, {path: text.replace(" * ", "*") for path, text in before.items()}
    )


def _partial_clone(folder: Path) -> list[Command]:
    repo, clone = commit_all(folder, _classes(1), _classes(3200)), folder / "clone"
    run_git(repo, "config", "uploadpack.allowFilter", "true")
    command = ["git", "clone", "-q", "--bare", "--filter=blob:none", repo.as_uri(), str(clone)]
    subprocess.run(command, check=True)
    return [_mine(clone)]


def _large_user_files(folder: Path) -> list[Command]:
    settings = {".faultcast.yml": "#" * 50 * MIB}
    repo = commit_all(folder, {**settings, **_classes(1)}, {**settings, **_classes(2)})
    (folder / "plain").mkdir()
    plain = commit_all(folder / "plain", _classes(1), _classes(2))
    with (large := folder / "large.json").open("wb") as file:
        file.truncate(300 * MIB)
    return [_score(repo), [*_mine(plain), "--issues", large], [*_mine(plain), "--fixes", large]]


def _large_archive(folder: Path) -> list[Command]:
    with zipfile.ZipFile(archive := folder / "model.zip", "w") as bundle:
        for number in range(100_000):
            bundle.writestr(f"part{number}", b"")
    return [["-c", _UNPACK, archive, folder / "out"]]


def _shape(folder: Path, shape: str) -> list[Command]:
    before, after = (
        {path_of(entry): text_of(entry, shape, _FILE_BYTES, value) for entry in LANGUAGES}
        for value in "12"
    )
    return _change(folder, before, after)


INPUTS: dict[str, Input] = {
    "A file of 210 MiB": lambda folder: _change(
        folder, _classes(1), {**_classes(1), "A.java": "int a;\n" * 30 * MIB}
    ),
    "A file of 90,000 lines, with 30,000 insertions": _many_lines,
    "Every other one of 4,000 lines deleted": partial(_every_other_line, count=4000),
    "Every other one of 40,000 lines deleted": partial(_every_other_line, count=40_000),
    "968 edits in a method of 30,000 lines": _edits_in_one_method,
    "20,000 methods in reverse order": _reversed_methods,
    "5,000 files edited": lambda folder: _change(folder, _classes(5000), _classes(5000, 2)),
    "2,000 files reformatted": _reformatted,
    "3,200 files, each renamed and edited": lambda folder: _change(
        folder, _classes(3200), _classes(3200, 2, "lib")
    ),
    "A change of 16 MiB": partial(_large_change, files=16),
    "A change of 300 MiB": partial(_large_change, files=310),
    "A change of 100,001 files": lambda folder: _change(
        folder, _classes(1, folder="old"), {f"src/C{n}.java": "int a;\n" for n in range(100_001)}
    ),
    "A partial clone that lacks 3,200 files of a change": _partial_clone,
    "Settings of 50 MiB; a tracker export or a fix list of 300 MiB": _large_user_files,
    "A model archive of 100,000 files": _large_archive,
    **{f"Shape: {shape}": partial(_shape, shape=shape) for shape in SHAPES},
}
