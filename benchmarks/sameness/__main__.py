"""Mutates real files, and asks each language's own parser about every mutant that Faultcast takes
for no change of code: python -m benchmarks.sameness CLONE...

It needs gcc, java, go, rustc, node with `typescript` on NODE_PATH, KOTLIN_HOME and DOTNET_ROOT.
"""

import tempfile
from collections import Counter, defaultdict
from difflib import unified_diff
from pathlib import Path
from random import Random

import click

from benchmarks.fuzz_languages import edit_of
from benchmarks.markdown import table
from benchmarks.real_files import RealFile, clones_argument, real_files
from benchmarks.sameness.compilers import DIGESTS, ERROR
from benchmarks.sameness.mutants import Mutant, mutants_of
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.mining.lines.verdicts import ask_the_grammars

_MAX_BYTES = 12_000
_COLUMNS = ("Mutants", "Taken for no code", "Means something else", "No longer compiles")


def is_taken_for_no_code(path: str, before: bytes, after: bytes) -> bool:
    edits = [edit_of(path, before, after)]
    trace_lines(edits, 0, Tracing.SEE_THROUGH)
    ask_the_grammars(edits)
    return not edits[0].tokens_differ


def judge(language: str, pairs: list[tuple[RealFile, Mutant]], show: bool) -> Counter[str]:
    """Counts the mutants that the language's own parser reads differently, or rejects."""
    texts = {text: file.path for file, mutant in pairs for text in (file.text, mutant.text)}
    with tempfile.TemporaryDirectory() as folder:
        paths = [
            Path(folder, f"f{number}{Path(path).suffix}")
            for number, path in enumerate(texts.values())
        ]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text)
        digests = dict(zip(texts, DIGESTS[language](paths), strict=True))
    counts: Counter[str] = Counter()
    for file, mutant in pairs:
        old, new = digests[file.text], digests[mutant.text]
        if old == ERROR:
            continue
        counts["Taken for no code"] += 1
        if old != new:
            fault = "No longer compiles" if new == ERROR else "Means something else"
            counts[fault] += 1
            if show:
                lines = (
                    text.decode(errors="replace").split("\n") for text in (file.text, mutant.text)
                )
                edited = list(unified_diff(*lines, n=0))[3:9]
                click.echo("\n".join([f"{fault}: {mutant.kind}, {file.path}", *edited]), err=True)
    return counts


@click.command()
@clones_argument
@click.option("--files", default=40, help="From each clone.")
@click.option("--mutants", default=25, help="Of each file.")
@click.option("--seed", default=0)
@click.option("--show", is_flag=True, help="Print the wrong verdicts.")
def main(clones: tuple[Path, ...], files: int, mutants: int, seed: int, show: bool) -> None:
    random, made = Random(seed), Counter[str]()
    passed: defaultdict[str, list[tuple[RealFile, Mutant]]] = defaultdict(list)
    for file in real_files(clones, files, _MAX_BYTES):
        source = file.source
        for mutant in mutants_of(source, mutants, random):
            made[source.language.name] += 1
            if is_taken_for_no_code(file.path, file.text, mutant.text):
                passed[source.language.name].append((file, mutant))
    rows = []
    for language, pairs in sorted(passed.items()):
        counts = judge(language, pairs, show) + Counter(Mutants=made[language])
        rows.append([language, *(counts[column] for column in _COLUMNS)])
    click.echo(table("Mutants that are taken for no code", ["Language", *_COLUMNS], rows))


if __name__ == "__main__":
    main()
