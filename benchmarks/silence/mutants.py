"""How many of universalmutator's mutants get a check: python -m benchmarks.silence.mutants REPO...

It needs universalmutator's `mutate` on the PATH. That tool edits text, so mutants that do not parse
and those that only touch comments are left out.
"""

import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click

from benchmarks.markdown import table
from benchmarks.silence.texts import compare_texts, production_files
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.process import run_git
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.left_behind import left_behind
from faultcast.syntax.languages.registry import SOURCE_GLOBS, folder_of_language, language_of
from faultcast.syntax.languages.source import SourceFile

_RULES = {"typescript": "javascript", "kotlin": "java", "csharp": "java"}  # it lacks these three
_LINES, _MUTANTS = 12, 25  # of each file


def _parses(source: SourceFile) -> bool:
    return not (source.tree.root_node.has_error or source.first_error_line)


def mutants_of(path: str, text: bytes, random: Random) -> Iterator[bytes]:
    language, folder = language_of(path), folder_of_language(path)
    code = language.lexer.lex(text).keys
    lines = [number for number, key in enumerate(code, 1) if key]
    with tempfile.TemporaryDirectory() as scratch:
        source, chosen, out = (Path(scratch, name) for name in (Path(path).name, "lines", "out"))
        source.write_bytes(text)
        chosen.write_text(" ".join(map(str, random.sample(lines, min(len(lines), _LINES)))))
        out.mkdir()
        command = ["mutate", source, _RULES.get(folder, folder), "--noCheck", "--mutateInStrings"]
        options = ["--lines", chosen, "--mutantDir", out]
        subprocess.run([*command, *options], cwd=scratch, capture_output=True, check=True)
        made = [file.read_bytes() for file in sorted(out.iterdir())]
    random.shuffle(made)
    valid = (
        mutant
        for mutant in made
        if list(filter(None, language.lexer.lex(mutant).keys)) != list(filter(None, code))
        if _parses(SourceFile.of(language, mutant))
    )
    return (mutant for mutant, _ in zip(valid, range(_MUTANTS), strict=False))


def _leaves_code_behind(clone: Path, path: str, mutant: bytes) -> bool:
    """Whether `score` finds that the rest of the repository no longer fits the mutant."""
    with open_repository(clone) as repository:
        base, index = repository.default_branch(), {"GIT_INDEX_FILE": f"{repository.scratch}/index"}
        blob = repository.write("hash-object", "-w", "--stdin", stdin=mutant)
        run_git(repository.scratch, "read-tree", base, env=index)
        run_git(repository.scratch, "update-index", "--cacheinfo", "100644", blob, path, env=index)
        tree = repository.write("write-tree", "--missing-ok", env=index)
        head = repository.commit_tree(tree, [base])
        [patches] = stream_patches(repository, [(head, base)], SOURCE_GLOBS)
        reader = ChangeReader(repository, History(), Rules(Scope()))
        edits = reader.read(Change(head, 0, "", ""), patches).edits
        return bool(
            left_behind(repository, Scope(), edits, (), base=base, head=head, base_tip=base)
        )


@click.command()
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--files", default=6, help="Files drawn from each repository.")
def main(repositories: tuple[Path, ...], files: int) -> None:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for repository in repositories:
        random = Random(0)
        for path, text in production_files(repository, files, random):
            for mutant in mutants_of(path, text, random):
                reasons = {each.harmless for each in compare_texts(path, text, mutant).differences}
                is_told = None in reasons or _leaves_code_behind(repository, path, mutant)
                outcome = "check" if is_told else ", ".join(sorted(map(str, reasons)))
                for group in ("All", language_of(path).name):
                    counts[group][outcome or "nothing"] += 1
                if outcome != "check":
                    lines = set(text.splitlines()) ^ set(mutant.splitlines())
                    click.echo(f"No check ({outcome}): {path} {sorted(lines)}", err=True)
    rows = [
        [
            name,
            own.total(),
            own["check"] / own.total(),
            ", ".join(f"{why} {times}" for why, times in own.most_common() if why != "check"),
        ]
        for name, own in counts.items()
    ]
    click.echo(table("Mutants", ["Language", "Mutants", "With a check", "Reasons given"], rows))


if __name__ == "__main__":
    main()
