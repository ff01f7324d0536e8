"""What ruff's fixes put above the fold: python -m benchmarks.silence.codemods REPO...

Those fixes are meant to keep behaviour, so each such check counts as a false alarm.
 Each file is scored as a change of
low risk. The rules that modernise and simplify code are applied together.
"""

import subprocess
from collections import Counter
from pathlib import Path
from random import Random

import click

from benchmarks.markdown import table
from benchmarks.silence.texts import compare_texts, production_files
from faultcast.bot.report.sentences.wording import check_text
from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.models.ranker.checks import rank_checks

_RULES = "UP,SIM,C4,RET,PIE,PL,RUF,FURB,PERF,B,RSE,E,F,I,COM,Q,ISC"


def modernised(path: str, text: bytes) -> bytes:
    options = [
        "--isolated",
        "--quiet",
        "--fix-only",
        "--unsafe-fixes",
        "--target-version=py312",
        "--select",
        _RULES,
    ]
    command = ["ruff", "check", *options, "--stdin-filename", path]
    return subprocess.run(command, input=text, capture_output=True, check=True).stdout


@click.command()
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--files", default=40, help="Files drawn from each repository.")
def main(repositories: tuple[Path, ...], files: int) -> None:
    rows = []
    for repository in repositories:
        counts = Counter[str]()
        for path, text in production_files(repository, files, Random(0)):
            if not path.endswith(".py") or (fixed := modernised(path, text)) == text:
                continue
            differences = compare_texts(path, text, fixed).differences
            evidence = ChangeEvidence(0, (), differences, (), (), {}, (), False, ())
            shown = rank_checks(evidence, is_low=True).above_fold
            counts.update(edited=1, any_check=bool(evidence.checks), above_fold=bool(shown))
            for check in shown:
                click.echo(f"{path} {check.kind}: {check_text(check.description, None)}", err=True)
        rows.append([repository, counts["edited"], counts["any_check"], counts["above_fold"]])
    header = ["Repository", "Files edited", "With a check", "With one above the fold"]
    click.echo(table("Codemods", header, rows))


if __name__ == "__main__":
    main()
