"""Prints the commits of a history as JSON, with PyDriller: `drill.py GIT_DIR COMMIT`.

It runs as a script in a process of its own, because importing PyDriller alters `sys.path`, and it
obeys the GIT_* variables of whatever process it is in.
"""

import json
import sys

from pydriller import Git


def main(git_dir: str, head: str) -> None:
    commits = [
        (
            commit.hash,
            commit.parents,
            int(commit.committer_date.timestamp()),
            f"{commit.author.name or ''} <{commit.author.email or ''}>",
            commit.msg,
        )
        for commit in Git(git_dir).get_list_commits(head)
    ]
    sys.stdout.write(json.dumps(commits))


if __name__ == "__main__":
    main(*sys.argv[1:])
