"""How many real files and functions the grammars read: python -m benchmarks.parsing CLONE...

The functions are those that Universal Ctags finds, in the languages where it knows their last
lines. A function is found if Faultcast gives it the same last line. It is clean if it also has no
syntax error in it. Each figure stands beside that of the bare grammar, with nothing masked.
"""

import json
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import click
from tree_sitter import Node

from benchmarks.markdown import table
from benchmarks.real_files import RealFile, clones_argument, real_files
from faultcast.syntax.languages.parsing import parse

_WITH_LAST_LINES = ("C", "C++")
_SIDES = ("bare", "masked")


def functions_by_ctags(file: RealFile) -> list[tuple[int, int]]:
    """The line of each function's name, and its last line."""
    with tempfile.NamedTemporaryFile(suffix=Path(file.path).suffix) as copy:
        Path(copy.name).write_bytes(file.text)
        command = ["ctags", "--output-format=json", "--fields=+ne", "--sort=no", "-f", "-"]
        tags = map(json.loads, subprocess.check_output([*command, copy.name]).splitlines())
    return [
        (tag["line"], tag["end"])
        for tag in tags
        if tag.get("kind") == "function" and "end" in tag and not tag["name"].startswith("__anon")
    ]


def _function_nodes(root: Node) -> dict[int, Node]:
    """By their last lines."""
    found, pending = dict[int, Node](), [root]
    while pending:
        node = pending.pop()
        if node.type == "function_definition":
            found[node.end_point[0] + 1] = node
        pending += node.named_children
    return found


def measure(file: RealFile, show: bool) -> Counter[str]:
    source = file.source
    roots = parse(source.language.loaded_grammar, file.text).root_node, source.tree.root_node
    functions = functions_by_ctags(file) if source.language.name in _WITH_LAST_LINES else []
    counts = Counter(
        files=1,
        functions=len(functions),
        alarms=source.first_error_line is not None,
        lines=len(source.lines) - 1,
        masked=len(source.masked_lines),
    )
    if show and (line := source.first_error_line):
        click.echo(f"{file.path}:{line}: {source.lines[line - 1][:100]!r}", err=True)
    for side, root in zip(_SIDES, roots, strict=True):
        counts[f"parsed {side}"] = not root.has_error
        nodes = _function_nodes(root) if functions else {}
        for first, last in functions:
            if (node := nodes.get(last)) and node.start_point[0] < first:
                counts[f"found {side}"] += 1
                counts[f"clean {side}"] += not node.has_error
    return counts


def _shares(counts: Counter[str], what: str, total: str) -> str:
    shares = (f"{counts[f'{what} {side}'] / counts[total]:.1%}" for side in _SIDES)
    return " → ".join(shares) if counts[total] else ""


@click.command()
@clones_argument
@click.option("--files", default=200, help="From each clone.")
@click.option("--show", is_flag=True, help="Print the lines that are taken for mistakes.")
def main(clones: tuple[Path, ...], files: int, show: bool) -> None:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for file in real_files(clones, files):
        totals[file.source.language.name] += measure(file, show)
    header = ["Language", "Files", "Parse", "Called broken", "Lines masked"]
    rows = (
        [
            *(name, counts["files"], _shares(counts, "parsed", "files"), counts["alarms"]),
            *(f"{counts['masked'] / counts['lines']:.1%}", counts["functions"] or ""),
            *(_shares(counts, what, "functions") for what in ("found", "clean")),
        ]
        for name, counts in sorted(totals.items())
    )
    click.echo(table("Bare grammar → Faultcast", [*header, "Functions", "Found", "Clean"], rows))


if __name__ == "__main__":
    main()
