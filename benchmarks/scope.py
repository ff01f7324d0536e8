"""Counts the production files of each clone: by their paths alone, and by manifests and imports.

python -m benchmarks.scope CLONE...
"""

import sys
from collections import Counter
from pathlib import Path

from faultcast.mining.git.repository import open_repository
from faultcast.mining.git.tree import Tree
from faultcast.mining.history.rules import read_rules
from faultcast.mining.scope.production import Scope


def main() -> None:
    for clone in map(Path, sys.argv[1:]):
        with open_repository(clone) as repository:
            head = repository.resolve("HEAD")
            scope = read_rules(repository, head, Scope()).scope
            paths = Tree(repository, head).blobs
        by_path = {path for path in paths if not Scope((), (), scope.attributes).skip_reason(path)}
        now = {path for path in paths if not scope.skip_reason(path)}
        print(f"{clone}: {len(by_path)} by path, {len(now)} by manifests and imports")
        for verb, moved in (("left out", by_path - now), ("taken in", now - by_path)):
            folders = Counter("/".join(path.split("/")[:2]) for path in sorted(moved))
            print(f"  {verb}: {len(moved)} {dict(folders)}")


if __name__ == "__main__":
    main()
