"""Reads what stands before a subject's sentence: keys, scopes, emoji and the kind of work."""

import re
from enum import Enum, auto
from typing import NamedTuple

from faultcast.mining.fixes.vocabulary import terms


class WorkType(Enum):
    """What the author declares a change to be."""

    FIX = auto()
    OTHER = auto()
    UPDATE = auto()  # ESLint's word for fixes and enhancements alike


_TAGS = (
    dict.fromkeys(terms("fix fixed bug bugfix bug-fix hotfix defect regr regression"), WorkType.FIX)
    | dict.fromkeys(terms("update breaking change changed add added"), WorkType.UPDATE)
    | dict.fromkeys(
        terms("""
            feat feature new enh enhancement doc docs documentation javadoc readme typo style lint
            refactor refactoring cleanup perf test tests build ci chore deps upgrade maint
            checkstyle findbugs spotbugs pmd sonar
            FEA IMP TST STY BLD REL REF CLN MNT TYP DEP BENCH
        """),  # in lower case, the short ones are as likely to name a package
        WorkType.OTHER,
    )
)
_CHORE_SCOPES = terms("""
    doc docs documentation javadoc readme changelog typo lint style test tests e2e build ci deps
    deps-dev
""")
# Gitmoji, by sign and by code.
_EMOJI = dict.fromkeys(
    terms("🐛 bug 🐞 lady_beetle 🪲 beetle 🚑 ambulance 🩹 adhesive_bandage 🔒 lock"), WorkType.FIX
) | dict.fromkeys(
    terms("""
        ✨ sparkles 🎉 tada 📝 memo 📚 books 💡 bulb ✏ pencil2 🎨 art ♻ recycle 🚚 truck ⚰ coffin
        ⚡ zap ✅ white_check_mark 🧪 test_tube 💚 green_heart 👷 construction_worker 👕 shirt
        🚨 rotating_light ⬆ arrow_up ⬇ arrow_down 📌 pushpin 🔖 bookmark 📄 page_facing_up
    """),
    WorkType.OTHER,
)
_PREFIX = re.compile(
    r"""(?:
        (?P<key>(?:[A-Za-z][A-Za-z0-9]*-|[A-Z]*\#|Bug\ )\d+\b|\d+(?=:)|https?://\S+)
        | (?P<tag>[\w./*-]++(?:,\ ?[\w./*-]++)*+)
          (?: \ ?\((?P<scope>[^)]*)\)!?\ ?: | !?\ ?:(?!:) | \ -(?=\ ) )
        | (?P<folder>(?i:(?:bug|hot)?fix|bug))/
        | [\[(\u3010](?P<bracket>[^\])\u3011]*)[\])\u3011]
        | :(?P<code>[a-z0-9_+-]+): | (?P<emoji>[^\x00-\x7f\w])
    )[-\s:;,.|/\ufe0f\u2013\u2014]*""",
    re.VERBOSE,
)


class Heading(NamedTuple):
    kind: WorkType | None
    labels: str  # the prefixes that may say something, as in "NPE: the cart is empty"
    sentence: str


def read_heading(subject: str) -> Heading:
    """Split a subject into its prefixes and its sentence, and read the type of work."""
    typed = bracketed = drawn = None
    labels, at = "", 0
    while prefix := _PREFIX.match(subject, at):
        at = prefix.end()
        key, tag, scope, folder, bracket, code, emoji = prefix.groups()
        if tag or folder:
            kind = _kind(tag or folder)
            is_chore = kind is WorkType.FIX and scope and scope.lower() in _CHORE_SCOPES
            typed = typed or (WorkType.OTHER if is_chore else kind)
        elif bracket:
            bracketed = bracketed or _kind(bracket)
        elif not key:
            drawn = drawn or _EMOJI.get(code or emoji)
        elif key.startswith("Bug ") or "show_bug" in key:
            labels += "bug "
        if (label := tag or bracket) and "/" not in label:
            labels += f"{label} "
    return Heading(typed or bracketed or drawn, labels, subject[at:])


def _kind(tag: str) -> WorkType | None:
    # "BUG/TST" is two tags, and "go/doc" is a path.
    names = tag.replace("/", ",").replace(" ", "").split(",") if tag.isupper() else [tag]
    kinds = [_TAGS.get(name) or _TAGS.get(name.lower().replace(" ", "-")) for name in names]
    return WorkType.FIX if WorkType.FIX in kinds else kinds[0]
