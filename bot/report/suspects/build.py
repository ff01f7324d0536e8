"""Words why a change is a suspect, and picks its checks."""

from faultcast.bot.report.render.wording import percent
from faultcast.bot.report.schema import Check, Reason
from faultcast.bot.report.sentences.wording import quote
from faultcast.mining.support.output import printable
from faultcast.mining.suspects.ties import Candidate, Ties
from faultcast.mining.suspects.traces import Frame
from faultcast.mining.suspects.words import shared_names, words_in
from faultcast.mining.timeline.function_past import PastEdit

_MAX_FRAMES, _MAX_NAMES, _MAX_CHECKS = 2, 4, 3


def reasons_for(candidate: Candidate, ties: Ties, at: int, *, in_full: bool) -> list[Reason]:
    """`at` is the candidate's place in `ties`. The words in common are only sought `in_full`."""
    functions = ties.changed_functions[at][:_MAX_FRAMES]
    texts = [
        f"{_verb(frame, edit)} {_frame(frame)}, frame {frame.number} of the trace"
        for frame, edit in functions
    ]
    if not functions:
        texts += [
            f"Changed another part of {_file(frame.path)}, the file of frame {frame.number}"
            for frame in ties.changed_files[at][:1]
        ]
    texts += [
        f"Changed {_file(path)}, which the evidence names" for path in ties.named_tests[at][:1]
    ]
    names = in_full and shared_names(candidate.words, candidate.change.message, ties.word_weights)
    if names:
        texts.append(f"Shares words with the evidence: {', '.join(map(quote, names[:_MAX_NAMES]))}")
    if candidate.risk:
        texts.append(
            f"By its edits alone, the chance that it needs a fix is {percent(candidate.risk)}"
        )
    else:
        texts.append(
            "It edits no production code that Faultcast reads, so its edits were not assessed"
        )
    return [Reason(text=printable(text)) for text in texts]


def checks_at_place(checks: list[Check], ties: Ties, at: int) -> list[Check]:
    """The checks in the trace's functions, or else those that read most like the evidence."""
    in_frames = [
        check
        for _, edit in ties.changed_functions[at]
        for check in checks
        if check.path == printable(edit.path) and check.start in edit.lines
    ]

    def closeness(check: Check) -> float:
        quoted = " ".join([check.function or "", *check.text.split("`")[1::2]])
        return sum(ties.word_weights.get(word, 0) for word in sorted(words_in(quoted)))

    unique = [check for at, check in enumerate(in_frames) if check not in in_frames[:at]]
    return (unique or sorted(checks, key=closeness, reverse=True))[:_MAX_CHECKS]


def _verb(frame: Frame, edit: PastEdit) -> str:
    if edit.created:
        return "Added"
    return f"Wrote line {frame.line} in" if frame.key in edit.added else "Changed"


def _frame(frame: Frame) -> str:
    return quote(frame.function) if frame.function else f"a statement in {_file(frame.path)}"


def _file(path: str) -> str:
    return quote(path.rpartition("/")[2])
