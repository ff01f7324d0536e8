"""Facts about a changed file that the diff does not show. None restates its size."""

from collections.abc import Iterator

from faultcast.bot.report.schema import Reason
from faultcast.bot.report.sentences.wording import cited, quote
from faultcast.mining.evidence.record import ChangeEvidence, FileEvidence, MemberPast
from faultcast.mining.features.table import COLUMN
from faultcast.mining.support.times import YEAR

_MAX_FUNCTIONS = 2
_OLD_FIX = 3 * YEAR  # one fix says little once it is this old


def reasons_for(file: FileEvidence, evidence: ChangeEvidence) -> list[Reason]:
    if not file.features[COLUMN["tokens_differ"]]:
        return []
    pasts = [past for past in evidence.pasts if past.member.path == file.path]
    pasts.sort(key=lambda past: -past.fix_count)
    by_name: dict[str | None, MemberPast] = {}  # A reader cannot tell two of one name apart.
    for past in pasts:
        by_name.setdefault(past.member.function, past)
    return [reason for past in by_name.values() for reason in _fixes(past)][:_MAX_FUNCTIONS]


def _fixes(past: MemberPast) -> Iterator[Reason]:
    if not (past.latest_fixes and past.member.function):
        return
    name, latest = quote(past.member.function), past.latest_fixes[0]
    commits = [fix.commit for fix in past.latest_fixes]
    if past.fix_count > 1:
        text = f"{past.fix_count} likely fixes changed {name}, most recently {cited(latest)}"
        yield Reason(text=text, commits=commits)
    elif latest.age < _OLD_FIX:
        text = f"{name} was changed by a likely fix, {cited(latest)}"
        yield Reason(text=text, commits=commits)
