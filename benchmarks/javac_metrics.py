"""Compares WMC, RFC, LCOM and the files used with what javac resolves, and times `read_facts`.

    python -m benchmarks.javac_metrics FOLDER... [--java PATH]

Each folder holds one project's sources. The JDK must know their version of the language.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.markdown import table
from faultcast.mining.versions.metrics.structure import measure_version
from faultcast.syntax.languages.java.facts import read_facts

ORACLE = Path(__file__).with_name("JavacFacts.java")


def ask_javac(java: str, paths: list[str]) -> dict[str, tuple[int, int, int, set[str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        (listing := Path(scratch, "sources")).write_text("\n".join(paths), encoding="utf-8")
        output = subprocess.check_output([java, ORACLE, listing], text=True)
    rows = (line.split("\t") for line in output.splitlines())
    return {
        path: (int(wmc), int(rfc), int(lcom), set(uses) - {""})
        for path, wmc, rfc, lcom, *uses in rows
    }


def compare(java: str, folder: Path) -> list[object]:
    files = [path for path in sorted(folder.rglob("*.java")) if "-" not in path.stem]
    sources = {str(path): path.read_bytes() for path in files}
    truth = ask_javac(java, list(sources))
    started = time.process_time()
    facts = {path: read_facts(source) for path, source in sources.items()}
    seconds = time.process_time() - started
    arrays, paths = measure_version(facts).to_arrays(), sorted(facts)
    starts, targets = arrays["uses_starts"], arrays["uses_targets"]
    agreements = []
    for at, path in enumerate(paths):
        uses = {paths[target] for target in targets[starts[at] : starts[at + 1]]}
        ours = facts[path].wmc, facts[path].rfc, facts[path].lcom, uses
        agreements.append([own == true for own, true in zip(ours, truth[path], strict=True)])
    wrong = [column.count(False) for column in zip(*agreements, strict=True)]
    not_zero = [sum(map(bool, column)) for column in zip(*truth.values(), strict=True)]
    cells = [f"{own} ({baseline})" for own, baseline in zip(wrong, not_zero, strict=True)]
    return [folder.name, len(paths), *cells, 1000 * seconds / len(paths)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--java", default="java")
    arguments = parser.parse_args()
    rows = [compare(arguments.java, folder) for folder in arguments.folders]
    header = ["Project", "Files", "WMC", "RFC", "LCOM", "Files used", "ms a file"]
    print(table("Files that differ from javac (and for a baseline of 0)", header, rows))


if __name__ == "__main__":
    main()
