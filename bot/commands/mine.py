"""`faultcast mine`."""

import logging
from importlib.util import find_spec
from pathlib import Path

from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.export.reference_szz import write_reference_links
from faultcast.mining.export.tables import write_tables
from faultcast.mining.support.output import staged
from faultcast.mining.versions.choosing import choose_versions_of
from faultcast.mining.versions.measuring import measure_versions
from faultcast.mining.versions.parsing import FactStore

log = logging.getLogger(__name__)


def mine_repository(source: Source, out: Path, pydriller: bool = False) -> None:
    if pydriller and not find_spec("pydriller"):  # say so before the long wait
        raise ModuleNotFoundError(name="pydriller")
    with open_workspace(source) as workspace, staged(out) as stage:
        repository, options = workspace.repository, workspace.options
        store = FactStore(repository, options)
        dataset = build_dataset(repository, workspace.until, options, store.parsing_ahead)
        chosen = choose_versions_of(repository, dataset.changes, options)
        versions = measure_versions(store, dataset, chosen)
        write_tables(stage, repository, dataset, versions, options.cache)
        if pydriller:
            write_reference_links(stage, repository, dataset)
    fixes = sum(verdict.is_fix for verdict in dataset.verdicts)
    log.info(
        f"Wrote {len(dataset.changes):,} changes, {fixes:,} fixes and {len(versions):,} versions "
        f"to {out}."
    )
