"""Parse the pairs' releases: python -m benchmarks.ada4dp.prepare DATA REPOSITORIES --out DIR"""

import argparse
import gzip
import json
from pathlib import Path

from msgspec.structs import asdict
from tqdm import tqdm

from benchmarks.ada4dp.pairs import SUITES
from benchmarks.ada4dp.releases import release_path
from benchmarks.promise_sources import load_release
from faultcast.syntax.languages.java.language import LANGUAGE as JAVA
from faultcast.syntax.languages.source import SourceFile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the PROMISE tables and source_map.csv")
    parser.add_argument("repositories", type=Path, help="clones of the repositories that it names")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    pairs = [pair for suite in SUITES.values() for pair in suite]
    names = {name for pair in pairs for name in (pair.source, pair.target)}
    for name in tqdm(sorted(names), disable=None):
        rows = [
            asdict(SourceFile.of(JAVA, each.source).tokens())
            | {"defective": each.defective, "metrics": each.metrics}
            for each in load_release(args.data, args.repositories, *name.split("-"))
        ]
        release_path(args.out, name).write_bytes(gzip.compress(json.dumps(rows).encode(), 6))


if __name__ == "__main__":
    main()
