"""`faultcast mine`."""

import logging
from pathlib import Path

from bot.sources import Source, open_source
from mining.mine import choose_versions_of, read_history
from mining.output import staged
from mining.releases import measure_releases
from mining.tables import write_tables

log = logging.getLogger(__name__)


def mine_repository(source: Source, out: Path) -> None:
    with open_source(source) as opened, staged(out) as stage:
        history = read_history(opened.repository, opened.until, opened.options, parse_ahead=True)
        versions = choose_versions_of(opened.repository, history.changes, opened.options)
        releases = measure_releases(opened.repository, history, versions)
        write_tables(stage, opened.repository, history, releases)
    fixes = sum(verdict.is_fix for verdict in history.verdicts)
    log.info(
        f"Wrote {len(history.changes):,} changes, {fixes:,} fixes and {len(releases):,} versions "
        f"to {out}."
    )
