"""The suspects as text, Markdown or JSON."""

from collections.abc import Iterator
from typing import Literal

from faultcast.bot.report.forecast import wording
from faultcast.bot.report.forecast.text import change_line, past_check_lines
from faultcast.bot.report.render.comment import templates
from faultcast.bot.report.render.formats import json_line
from faultcast.bot.report.render.text import INDENT, Pen
from faultcast.bot.report.render.wording import count, percent
from faultcast.bot.report.suspects.schema import SHOWN, NextTest, Suspects

SuspectsFormat = Literal["text", "markdown", "json"]
_ID_LENGTH = 12  # in commands, where an id must not be ambiguous


def render_suspects(found: Suspects, format: SuspectsFormat, colour: bool = False) -> str:
    if format == "json":
        return json_line(found.model_dump_json(indent=2))
    if format == "text":
        return "".join(f"{line}\n" for line in _lines(found, Pen(colour)))
    markdown = (
        templates()
        .get_template("suspects.md.j2")
        .render(
            summary=_summary(found),
            shown=found.changes[:SHOWN],
            rest=_rest(found),
            advice=found.next and _advice(found.next),
            commands=found.next and _commands(found, found.next),
            words=wording,
            links=None,
        )
    )
    return markdown.strip() + "\n"


def _lines(found: Suspects, pen: Pen) -> Iterator[str]:
    yield pen.sentence(_summary(found))
    for suspect in found.changes[:SHOWN]:
        yield f"\n{pen(f'{percent(suspect.chance):>5}', bold=True)} {change_line(suspect, pen)}"
        yield from (INDENT + pen.sentence(reason.text) for reason in suspect.reasons)
        for check in suspect.checks:
            yield from past_check_lines(check, suspect.commit, pen)
    if rest := _rest(found):
        yield f"\n{rest}"
    if found.next:
        yield f"\n{pen.sentence(_advice(found.next))}"
        yield from (f"  {command}" for command in _commands(found, found.next))


def _summary(found: Suspects) -> str:
    span = f"between `{found.good[:7]}` and `{found.bad[:7]}`"
    if len(found.changes) == 1:
        return f"Only one change lies {span}."
    basis = "With no evidence, they are ranked by their risk alone."
    if found.frames:
        frames = count(found.frames, "frame")
        basis = f"They are ranked by their risk, the evidence's words and {frames} of its trace."
    elif found.is_evidence_used:
        basis = "They are ranked by their risk and the evidence's words."
    elif found.has_evidence:
        basis = "The evidence has nothing in common with them, so they are ranked by risk alone."
    return (
        f"{len(found.changes):,} changes lie {span}. {basis} Each chance is an estimate, and "
        "assumes that one of them is the cause."
    )


def _rest(found: Suspects) -> str:
    if not (rest := found.changes[SHOWN:]):
        return ""
    share = percent(sum(suspect.chance for suspect in rest))
    return f"The rest, {count(len(rest), 'change')}, have {share} together. The JSON lists them."


def _advice(test: NextTest) -> str:
    return f"Test `{test.commit[:7]}` next. The chance that it fails is {percent(test.chance)}."


def _commands(found: Suspects, test: NextTest) -> list[str]:
    bad, good, commit = (each[:_ID_LENGTH] for each in (found.bad, found.good, test.commit))
    return [f"git bisect start {bad} {good}", f"git checkout {commit}"]
