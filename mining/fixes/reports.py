# ruff: noqa: RUF001
"""What a tracker knows: its reports, and the pull requests that link commits to them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.mining.fixes.vocabulary import terms


class Issue(Struct, frozen=True):
    """An issue. `is_bug` is None where the tracker does not say what kind it is."""

    is_bug: bool | None
    opened_at: int | None = None
    causes: tuple[str, ...] = ()  # what its text names as the cause
    updated_at: int | None = None  # its text and links have not changed since then


class MergedPull(Struct, frozen=True):
    """A merged pull request."""

    key: str  # "#12"
    commit: str | None  # what it became on the base branch
    merged_at: int
    is_bug: bool | None  # by its own labels
    closes: tuple[str, ...] = ()  # the keys of the reports that it names
    causes: tuple[str, ...] = ()  # what its text names as the cause of the defect that it fixes
    updated_at: int | None = None  # its text has not changed since then


class BugReports(Struct, frozen=True):
    """Reports by key, which is `#12` on GitHub and `PROJ-12` in Jira."""

    reports: Mapping[str, Issue] = field(default_factory=dict)
    pulls: tuple[MergedPull, ...] = ()
    repository: str | None = None  # owner/name on GitHub

    def known_at(self, time: int) -> "BugReports":
        """A copy without the reports opened and the pull requests merged after `time`."""
        reports = {
            key: issue for key, issue in self.reports.items() if (issue.opened_at or 0) <= time
        }
        pulls = tuple(pull for pull in self.pulls if pull.merged_at <= time)
        return BugReports(reports, pulls, self.repository)

    def as_written_at(self, time: int) -> "BugReports":
        """A copy without the causes and links that may have been written after `time`.

        A tracker gives only today's text. It was certainly there from the last update on.
        """

        def is_settled(item: Issue | MergedPull) -> bool:
            return item.updated_at is not None and item.updated_at <= time

        reports = {
            key: issue if is_settled(issue) else replace(issue, causes=())
            for key, issue in self.reports.items()
        }
        pulls = tuple(
            pull if is_settled(pull) else replace(pull, closes=(), causes=()) for pull in self.pulls
        )
        return BugReports(reports, pulls, self.repository)

    def projects(self) -> frozenset[str]:
        """The Jira projects that the keys belong to."""
        return frozenset(key.rpartition("-")[0] for key in self.reports if key[0] != "#")


_BUG_KINDS = ("bug", "bugs", "defect", "regression", "crash", "bugfix")
_OTHER_KINDS = frozenset(
    {"enhancement", "feature", "improvement", "wish", "story", "epic", "documentation"}
)
# These count only as a whole name, since "error" is also a word of "error messages".
_TRANSLATED_BUGS = terms("""
    fehler programmfehler defekt bogue anomalie défaut error defecto fallo erro defeito errore fout
    błąd chyba hiba hata fel fejl feil virhe ошибка баг дефект помилка 缺陷 故障 错误 錯誤 バグ
    不具合 버그 결함
""")
_TRANSLATED_OTHERS = terms("""
    verbesserung neue_funktion amélioration récit nouvelle_fonctionnalité historia mejora épica
    nueva_función história melhoria épico nova_funcionalidade storia miglioramento verbetering
    история улучшение эпик новая_функциональность 故事 改进 新功能 需求 长篇故事 ストーリー 改善
    新機能 エピック 스토리 개선 에픽
""")
_OPEN_KINDS = terms("""
    task sub_task subtask new_feature user_story question spike chore aufgabe tâche tarea tarefa
    задача 任务 タスク 작업
""")
_KINDS = _OTHER_KINDS.union(_BUG_KINDS, _TRANSLATED_BUGS, _TRANSLATED_OTHERS, _OPEN_KINDS)
_LONGEST_KIND = 60
_DENIALS = frozenset({"not", "no", "non", "invalid"})


class BugKinds(Struct, frozen=True):
    """The labels and issue types that mark a bug. With none given, the usual words do."""

    names: tuple[str, ...] = ()

    def is_bug(self, kinds: Iterable[str]) -> bool | None:
        """True for a bug, False for a feature or the like, None if the kinds do not say."""
        wanted = set(map(_plain, self.names))
        verdict = None
        for kind in map(_plain, kinds):
            words = set(re.findall(r"[^\W_]+", kind))
            usual = not words.isdisjoint(_BUG_KINDS) and words.isdisjoint(_DENIALS)
            marks_a_bug = kind in wanted if wanted else (usual or kind in _TRANSLATED_BUGS)
            if marks_a_bug:
                return True
            if words & _OTHER_KINDS or kind.replace(" ", "_") in _TRANSLATED_OTHERS:
                verdict = False
        return verdict

    def is_a_kind(self, text: str) -> bool:
        """Whether the whole text names a type of issue, be that a bug or not."""
        if len(text) > _LONGEST_KIND:
            return False
        name = _plain(text)
        return re.sub("[ -]", "_", name) in _KINDS or name in map(_plain, self.names)


def _plain(kind: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", kind).casefold().split())


def either_says_bug(by_label: bool | None, by_type: bool | None) -> bool | None:
    """Join two opinions. True wins over False, and False wins over None."""
    return by_label if by_label or by_type is None else by_type
