"""Runs `score` and `mine` on extreme files under a cap: python -m benchmarks.language_limits

Each shape is written in every language, as large as a file may be, and then edited.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.fuzz_languages import path_of
from benchmarks.markdown import table
from faultcast.mining.git.process import run_git
from faultcast.syntax.languages.registry import LANGUAGES

SIZE = 1_000_000  # bytes
MEMORY, SECONDS = 4 << 30, 180  # of address space, and of CPU time for all languages together
_FUNCTIONS = {
    "java": "class A { void f() {\n%s\n} }\n",
    "kotlin": "fun f() {\n%s\n}\n",
    "python": "def f():\n %s\n",
    "go": "package a\nfunc f() {\n%s\n}\n",
    "csharp": "class A { void F() {\n%s\n} }\n",
    "c": "void f() {\n%s\n}\n",
    "cpp": "void f() {\n%s\n}\n",
    "rust": "fn f() {\n%s\n}\n",
}
_SCRIPT = "function f() {\n%s\n}\n"


def _nested(opening: str, closing: str, size: int) -> str:
    count = size // len(opening + closing)
    return f"x = {opening * count}VALUE{closing * count};"


def _repeated(start: str, unit: str, end: str) -> Callable[[int, bool], str]:
    return lambda size, _: start + unit * (size // len(unit)) + end


def _blocks(size: int, is_python: bool) -> str:
    if is_python:
        depth = int((2 * size) ** 0.5) - 10
        return "".join(f"if a:\n{' ' * (at + 2)}" for at in range(depth)) + "g(VALUE)"
    return "if (a) {\n" * (size // 11) + "g(VALUE);" + "}\n" * (size // 11)


def _else_ifs(size: int, is_python: bool) -> str:
    if is_python:
        return "if a: g()\n" + " elif a: g()\n" * (size // 13) + " else: g(VALUE)"
    return "if (a) {\ng();\n} else " * (size // 21) + "{\ng(VALUE);\n}"


# Each gives a function's body, from its size and whether the language is Python.
SHAPES: dict[str, Callable[[int, bool], str]] = {
    "nested brackets": lambda size, _: _nested("(", ")", size),
    "nested calls, one a line": lambda size, _: _nested("g(\n", ")\n", size),
    "nested type arguments": lambda size, _: _nested("a<\n", ">\n", size),
    "nested blocks": _blocks,
    "nested statements without braces": _repeated("", "if (a)\n", "g(VALUE);"),
    "else-if chain": _else_ifs,
    "operator chain": _repeated("x = a", " + a", " + VALUE;"),
    "operator chain, one a line": _repeated("x = (a", " &&\n a", " && VALUE);"),
    "call chain, one a line": _repeated("x = (a", ".\n g()", ".g(VALUE));"),
    "many long call chains": _repeated("", "x = (a" + ".\n g()" * 450 + ");\n ", "g(VALUE);"),
    "choice chain, one a line": _repeated("x = (", "a ? b :\n", "VALUE);"),
    "prefix operators, one a line": _repeated("x = (", "!\n", "VALUE);"),
    "statements on one line": _repeated("", "g(a); ", "g(VALUE);"),
    "one long list": _repeated("x = g(", "1,\n", "VALUE);"),
    "unclosed strings": _repeated("g(VALUE);\n", ' " \' ` """\n', ""),
    "unclosed comments": _repeated("g(VALUE);\n", " /* a\n", ""),
    "unclosed templates": _repeated("g(VALUE);\n", '`${"${f"{$"{\n', ""),
    "closing brackets": _repeated("g(VALUE);\n", ")]}\n", ""),
    "words with no grammar": _repeated("g(VALUE);\n", "a b if else 1 = , \n", ""),
}


def text_of(entry: str, shape: str, size: int, value: str) -> str:
    body = SHAPES[shape](size, entry == "python").replace("VALUE", value)
    # Blank lines keep a script from counting as minified.
    return _FUNCTIONS.get(entry, _SCRIPT) % body + "\n" * (size // 250)


def _commit(folder: Path, shape: str, size: int, value: str) -> None:
    for entry in LANGUAGES:
        (folder / path_of(entry)).write_text(text_of(entry, shape, size, value))
    run_git(folder, "add", "-A")
    run_git(
        folder, "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Fix"
    )


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def _run(folder: Path, *arguments: str | Path) -> list[str]:
    """Its exit code, CPU time and peak memory."""
    environment = os.environ | {"FAULTCAST_CACHE": str(folder / "cache")}
    with (folder / "errors").open("w+") as errors:
        command = [sys.executable, "-m", "faultcast", *arguments]
        process = subprocess.Popen(
            command, env=environment, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=_cap
        )
        _, status, used = os.wait4(process.pid, 0)
    if process_code := os.waitstatus_to_exitcode(status):
        click.echo((folder / "errors").read_text()[-1000:], err=True)
    seconds = used.ru_utime + used.ru_stime
    return [str(process_code), f"{seconds:.1f} s", f"{used.ru_maxrss // 1024} MB"]


@click.command()
@click.argument("shapes", type=click.Choice(list(SHAPES)), nargs=-1)
@click.option("--size", default=SIZE, help="Bytes in each file.")
def main(shapes: tuple[str, ...], size: int) -> None:
    rows = []
    for shape in shapes or SHAPES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (repo := folder / "repo").mkdir()
            run_git(repo, "init", "-q", "-b", "main")
            for value in "12":
                _commit(repo, shape, size, value)
            score = _run(folder, "score", repo, "--base", "HEAD^", "--head", "HEAD")
            rows.append([shape, *score, *_run(folder, "mine", repo, "--out", folder / "out")])
            click.echo(" ".join(rows[-1]), err=True)
    columns = [f"`{it}`: {what}" for it in ("score", "mine") for what in ("exit", "CPU", "memory")]
    click.echo(table(f"{len(LANGUAGES)} files of {size:,} bytes", ["Shape", *columns], rows))


if __name__ == "__main__":
    main()
