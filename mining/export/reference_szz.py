"""PyDriller's SZZ on the fixes that Faultcast found, as a second opinion on `links.csv`."""

import os
from pathlib import Path

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.process import git_environment
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.environment import lent_environment
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import cell, write_table
from faultcast.mining.support.progress import progress


def write_reference_links(folder: Path, repository: Repository, dataset: Dataset) -> None:
    if repository.object_format != "sha1":
        raise FaultcastError("PyDriller cannot read SHA-256 ids. Run this without --pydriller.")
    verdicts = zip(dataset.changes, dataset.verdicts, strict=True)
    fixes = [change.commit for change, verdict in verdicts if verdict.is_fix and change.parent]
    rows = (
        (fix, inducing, cell(path))
        for fix in progress(fixes, "Running PyDriller", len(fixes))
        for path, inducing in blame_with_pydriller(repository, fix)
    )
    write_table(folder / "pydriller-links.csv", ("fix", "inducing", "fix_path"), rows)


def blame_with_pydriller(repository: Repository, fix: str) -> list[tuple[str, str]]:
    """Each path that the fix changes, with each commit that last wrote a line that it removes."""
    with lent_environment():
        isolated = git_environment()
        os.environ.clear()  # PyDriller's git obeys whatever variables this process has
        os.environ.update(isolated)
        from pydriller import Git

        driller = Git(str(repository.scratch))  # it writes to the config of what it opens
        commit = driller.get_commit(fix)
        links = [
            (path, inducing)
            for file in driller.diff(commit.parents[0], fix)
            for path, blamed in driller.get_commits_last_modified_lines(commit, file).items()
            for inducing in sorted(blamed)
        ]
        driller.clear()
    return links
