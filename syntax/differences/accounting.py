"""Gives every statement that differs in one member a finding.

The rules in `removals`, `additions`, `rewrites`, `order` and `moves` answer for one statement at a
time. Where none has an answer, the statement is quoted as gone, new or changed.
"""

from collections.abc import Callable, Iterator, Mapping

from msgspec.structs import replace

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.additions import describe_addition
from faultcast.syntax.differences.declarations import other_owner, redeclaration
from faultcast.syntax.differences.findings import Answer, Finding, Told, told
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.moves import moved_statements, moves_across_try
from faultcast.syntax.differences.named_values import judge_named_value
from faultcast.syntax.differences.order import reorderings
from faultcast.syntax.differences.records import Harmless, Kind, Trait, described
from faultcast.syntax.differences.removals import describe_removal
from faultcast.syntax.differences.rewrites import rewrite
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import Role, Statement


def member_findings(pair: MemberPair, around: Surroundings) -> list[Finding]:
    found, moved = pair.found, moved_statements(pair, around)
    unpaired = found.removed, found.added
    known = {
        statement: answer
        for statement in (*unpaired[0], *unpaired[1])
        if (answer := _why_harmless(pair, statement) or moved.get(statement))
    }
    fresh = [statement for statement in unpaired[1] if statement not in known]
    findings = [
        *_of_unpaired(pair, unpaired[0], known, lambda old: describe_removal(pair, old, fresh)),
        *_of_unpaired(pair, unpaired[1], known, lambda new: describe_addition(pair, new)),
    ]
    for old in found.old:
        if (new := found.partner.get(old)) is None:
            continue
        if found.is_kept(old) or old.words == new.words:  # a changed declaration is told itself
            findings += redeclaration(old, new, pair, around)
        elif _is_in_logging(old) and _is_in_logging(new) and not new.condition:
            findings.append(Finding(Harmless.LOGGING, old, new))
        elif old.is_import and new.is_import:
            findings.append(Finding(Harmless.IMPORTS, old, new))
        elif pair.is_same_lambda(old) or pair.is_same_lambda(new):
            findings.append(Finding(Harmless.SAME_LOGIC, old, new))
        elif moved.get(new) is Harmless.MOVED:
            findings.append(Finding(Harmless.MOVED, old, new))
        else:
            findings.append(rewrite(old, new, pair, around))
    findings += [*reorderings(pair, findings[:]), *moves_across_try(pair), *other_owner(pair)]
    if idioms.is_test(found.old[0]) and idioms.is_test(found.new[0]):
        return [replace(finding, answer=Harmless.TEST) for finding in findings]
    if idioms.only_declares(found.old[0]) and idioms.only_declares(found.new[0]):
        return list(map(_as_declaration, findings))
    return findings


def _as_declaration(finding: Finding) -> Finding:
    if not isinstance(finding.answer, Told):
        return finding
    return replace(finding, answer=finding.answer._replace(kind=Kind.DECLARATION_CHANGED))


def _of_unpaired(
    pair: MemberPair,
    side: list[Statement],
    known: Mapping[Statement, Told | Harmless],
    describe: Callable[[Statement], Answer],
) -> Iterator[Finding]:
    """A rule's answer covers the statements that came or went inside its own.

    A new handler and a lost lock are told even there.
    """
    found, covered = pair.found, set[Statement]()
    is_new = bool(side) and side[0] in found.new
    for statement in side:
        stands_out = statement.role is (Role.CATCH if is_new else Role.HOLD)
        if statement in covered and not stands_out:
            continue
        answer = known.get(statement) or describe(statement)
        if answer is None and statement not in covered:
            answer = _plain_answer(pair, statement, is_new)
        if answer is None:
            continue
        inner = _covered_by(statement, found)
        if isinstance(answer, Told) or statement not in known:
            covered.update(inner)
        old, new = (None, statement) if is_new else (statement, None)
        yield Finding(answer, old, new, tuple(inner[1:]) if statement in covered else ())


def _covered_by(statement: Statement, found: Alignment) -> list[Statement]:
    """The statement and those that came or went with it, but for the `if`s that are told apart.

    Those are each `else if`, and any inner branch where the statement holds code that stays.
    """
    inner = [each for each in statement.walk() if each not in found.partner]
    holds_old_code = any(each in found.partner for each in statement.walk())
    branches = (
        each
        for each in inner[1:]
        if (each.role in (Role.IF, Role.ELSE) and holds_old_code)
        or (each.role is Role.IF and _is_alternative_of(each, statement))
    )
    apart = {each for branch in branches for each in branch.walk()}
    return [each for each in inner if each not in apart]


def _is_alternative_of(branch: Statement, first: Statement) -> bool:
    parent = branch.parent
    if parent is None or parent is first:
        return parent is first and branch.words[0] == b"elif"
    return parent.role is Role.ELSE and len(parent.children) == 1 and parent.parent is first


def _plain_answer(pair: MemberPair, statement: Statement, is_new: bool) -> Answer:
    """A bare `try`, `finally` or `else` has none, since what it holds has findings of its own.

    But old code in a new `finally` now runs after a failure too.
    """
    kept = (each for each in statement.children if each in pair.found.partner)
    if is_new and statement.role is Role.FINALLY and (step := next(kept, None)):
        return told(Kind.CODE_CHANGED, "now inside", quoted(step), quoted(statement))
    is_bare = statement.role in (Role.TRY, Role.FINALLY, Role.ELSE) and len(statement.words) <= 2
    if (is_bare and b"(" not in statement.words) or not statement.words:
        return None
    if statement.children or statement.role is not Role.PLAIN or statement.is_directive:
        return told(Kind.CODE_CHANGED, "new" if is_new else "gone", quoted(statement))
    kind, pattern = (Kind.STATEMENT_ADDED, "new") if is_new else (Kind.STATEMENT_REMOVED, "gone")
    has_no_value = statement.is_declaration and not {b"=", b":=", b"("} & set(statement.words)
    trait = Trait.HELPING_VARIABLE if statement in pair.lone or has_no_value else None
    return Told(kind, described(pattern, quoted(statement)), trait)


def _why_harmless(pair: MemberPair, statement: Statement) -> Answer:
    """For a statement that only one version has."""
    words = pair.found.words[statement]
    sets_itself = words == (*statement.target, b"=", *statement.target)  # as around a cast
    if (
        idioms.does_nothing(statement)
        or idioms.is_needless_continue(statement)
        or (sets_itself and not statement.is_declaration)
    ):
        return Harmless.SAME_LOGIC
    if _is_in_logging(statement):
        return Harmless.LOGGING
    if statement.is_import:
        return Harmless.IMPORTS
    if idioms.is_remark(statement) and not idioms.forbids_use(statement):
        return Harmless.REMARK
    if pair.keeps_parameter(statement):
        return Harmless.FOLLOWS_SIGNATURE
    if pair.only_names_a_value(statement):
        return judge_named_value(pair, statement)
    is_same = statement.parent is not None and pair.is_same_lambda(statement.parent)
    return Harmless.SAME_LOGIC if is_same or pair.reach.is_settled(statement) else None


def _is_in_logging(statement: Statement) -> bool:
    above = (each for each in statement.ancestors() if each.role is Role.PLAIN)
    return any(map(idioms.is_logging, (statement, *above)))
