"""Diffs and SZZ as PyDriller's manual does them: plain_pydriller REPO COMMITS_CSV.

It blames the fixes that Faultcast found, so both have the same work. With `production` after the
arguments, it reads only the files that Faultcast reads.
"""

import csv
import sys
from pathlib import Path

from git import GitCommandError
from pydriller import Git, Repository

from faultcast.mining.scope.production import Scope


def main(repo: str, commits_csv: str, files: str = "all") -> None:
    with Path(commits_csv).open(encoding="utf-8", newline="") as table:
        fixes = {row["commit"] for row in csv.DictReader(table) if row["is_fix"] == "1"}
    git, lines, links = Git(repo), 0, 0
    for commit in Repository(repo).traverse_commits():
        try:
            modified = commit.modified_files
        except GitCommandError:  # the clone lacks a large file; skipping only saves PyDriller time
            continue
        for file in modified:
            if files == "all" or not Scope().skip_reason(file.new_path or file.old_path):
                lines += sum(map(len, file.diff_parsed.values()))
                if commit.hash in fixes:
                    links += sum(
                        map(len, git.get_commits_last_modified_lines(commit, file).values())
                    )
    print(f"{lines} lines, {links} links")


if __name__ == "__main__":
    main(*sys.argv[1:])
