"""Works out what a change only names otherwise in one member.

That is a renamed variable, a value that gets or loses a name, and a qualifier that comes or goes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.vocabulary import Vocabulary
from faultcast.syntax.structure.expressions import BLOCK, Words, is_name, is_variable, names_in
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.spelling import MAX_WORDS, Spelling, plain, qualified_names
from faultcast.syntax.structure.statements import Role, Statement

_MAX_VALUE = 80  # words
_AROUND_A_PATTERN = ("as_pattern", "is_pattern_expression")
_SHORTHAND = "shorthand_property_identifier"
_LISTS = ("expression_list", "tuple_pattern", "pointer_declarator", "reference_declarator")


class _Side(Struct):
    statements: list[Statement]
    differing: list[Statement]  # whose words the other version lacks
    vocabulary: Vocabulary

    def used(self, names: set[bytes]) -> set[bytes]:
        """Those of `names` that are variables anywhere in it."""
        return {
            word
            for statement in self.statements
            if not names.isdisjoint(statement.words)
            for at, word in enumerate(statement.words)
            if word in names and (is_variable(statement.words, at) or statement.role is Role.HEADER)
        }

    def declared(self, names: set[bytes]) -> dict[bytes, Statement]:
        """Those of `names` that a differing statement declares."""
        return {
            word: each
            for each in reversed(self.differing)
            for at, word in enumerate(each.words)
            if word in names and (is_variable(each.words, at) or each.role is Role.HEADER)
            if (each.is_declaration and each.target == (word,))
            or _declares(each.tokens[at], self.vocabulary)
        }


def declared_in(statement: Statement, start: int = 0) -> list[bytes]:
    """The variables that it declares from the word at `start` on."""
    return [
        word
        for word, token in zip(statement.words[start:], statement.tokens[start:], strict=True)
        if is_name(word) and _declares(token, statement.language.vocabulary)
    ]


def _declares(name: Node, vocabulary: Vocabulary) -> bool:
    is_value = name.prev_sibling is not None and name.prev_sibling.type == "="
    # In a shorthand pattern, the name also says which field is read.
    if is_value or not name.is_named or "shorthand" in name.type:
        return False
    parent = name.parent
    while parent and parent.type in _LISTS:
        name, parent = parent, parent.parent
    if parent is None:
        return False
    if (field := vocabulary.locals.get(parent.type)) is not None:
        return not field or name in parent.children_by_field_name(field)
    # In `except Error as e`, and in a pattern that names a type, only `e` is a variable.
    is_pattern = "pattern" in parent.type and parent.type not in _AROUND_A_PATTERN
    is_bound = "parameter" in parent.type or (is_pattern and not text_of(name)[:1].isupper())
    return is_bound and name not in map(parent.child_by_field_name, ("type", "value", "right"))


def spellings(
    old: list[Statement],
    new: list[Statement],
    around: Surroundings,
    imported: set[bytes],
) -> tuple[Spelling, Spelling, set[Statement]]:
    """One for each version, and the statements that declare variables which the other lacks.

    `imported` holds the words of the file's changed imports.
    """
    language = new[0].language
    sides = _sides(old, new, language.vocabulary)
    used = [Counter(word for each in side.differing for word in each.words) for side in sides]
    uneven = {
        word for word in used[0] | used[1] if used[0][word] != used[1][word] and is_name(word)
    }
    uneven -= {b"_", *_also_keys(old), *_also_keys(new)}
    declared = [side.declared(uneven) for side in sides]
    gone = declared[0].keys() - declared[1].keys()
    fresh = declared[1].keys() - declared[0].keys()
    fresh -= sides[0].used(fresh)
    gone -= sides[1].used(gone)
    qualified = _dropped_qualifiers(
        sides, imported | around.moved_names, {*old[0].words, *new[0].words}
    )
    before, after = (
        Spelling(
            language.habits,
            constants={name: values[name] for name in uneven & values.keys()},
            qualified=qualified,
        )
        for values in around.constants
    )
    for one, other in _swapped_names(sides, uneven, (gone, fresh), around):
        if one in gone and other in fresh and _alike(declared[0][one], declared[1][other]):
            after.locals[other] = one
            gone, fresh = gone - {one}, fresh - {other}
        elif one not in declared[0] and other not in declared[1] and around.is_renamed(one, other):
            after.renames[other] = one
    after.renames |= {new: old for old, new in around.renamed if {old, new} <= uneven}
    lone = set()
    for side, spelling, names, declarations in zip(
        sides, (before, after), (gone, fresh), declared, strict=True
    ):
        declaring = (declarations[name] for name in names)
        lone |= {each for each in declaring if each.role is Role.PLAIN and each.target}
        _note_values(side, spelling, names)
    return before, after, lone


def _also_keys(statements: list[Statement]) -> Iterator[bytes]:
    """In `{ size }`, a variable's name is also that of a property, so it cannot change freely."""
    for statement in statements:
        if b"{" in statement.words:
            tokens = zip(statement.words, statement.tokens, strict=True)
            yield from (word for word, token in tokens if token.type == _SHORTHAND)


def _sides(old: list[Statement], new: list[Statement], vocabulary: Vocabulary) -> list[_Side]:
    counts = [Counter(each.words for each in side) for side in (old, new)]
    sides = []
    for side, here, there in zip((old, new), counts, counts[::-1], strict=True):
        differing = [
            each
            for each in side
            if here[each.words] > there[each.words] and len(each.words) <= MAX_WORDS
        ]
        sides.append(_Side(side, differing, vocabulary))
    return sides


def _alike(one: Statement, other: Statement) -> bool:
    """A parameter does not become a local by a rename, nor does a variable with another value."""
    values = [names_in(each.words[each.operator_at :]) for each in (one, other) if each.operator_at]
    is_other_value = len(values) == 1 or (
        len(values) == 2 and all(values) and values[0].isdisjoint(values[1])
    )
    return (one.role is Role.HEADER) == (other.role is Role.HEADER) and not is_other_value


def _swapped_names(
    sides: list[_Side], uneven: set[bytes], locals_: tuple[set[bytes], ...], around: Surroundings
) -> list[tuple[bytes, bytes]]:
    """From statements that are equal but for names which one side declares; commonest first."""
    masks = [local | (uneven & wide) for local, wide in zip(locals_, around.own_names, strict=True)]
    if not all(masks):
        return []
    waiting: defaultdict[Words, list[list[bytes]]] = defaultdict(list)
    votes: Counter[tuple[bytes, bytes]] = Counter()
    for is_new, (side, mask) in enumerate(zip(sides, masks, strict=True)):
        for statement in side.differing:
            words = plain(statement.words, statement.habits)
            if names := [word for word in words if word in mask]:
                shape = tuple(b"" if word in mask else word for word in words)
                if not is_new:
                    waiting[shape].append(names)
                elif waiting[shape]:
                    votes.update(zip(waiting[shape].pop(0), names, strict=True))
    return [pair for pair, _ in votes.most_common()]


def _note_values(side: _Side, spelling: Spelling, names: set[bytes]) -> None:
    """Only a variable that is assigned once stands for its value."""
    assigned: defaultdict[bytes, list[Statement]] = defaultdict(list)
    for statement in side.statements if names else ():
        if len(statement.target) == 1 and statement.target[0] in names:
            assigned[statement.target[0]].append(statement)
    for name, (first, *later) in assigned.items():
        sign, *value = first.words[first.operator_at :]
        if first.has_body and BLOCK not in value:
            value.append(BLOCK)
        if not later and sign in (b"=", b":="):
            spelled = spelling.spell(tuple(value))
            if 0 < len(spelled) <= _MAX_VALUE:
                spelling.values[name] = spelled


def _dropped_qualifiers(
    sides: list[_Side], imported: set[bytes], parameters: set[bytes]
) -> set[Words]:
    """Names that are bare in one version and have a single qualifier in the other."""
    forms: defaultdict[bytes, set[Words]] = defaultdict(set)
    bare: set[bytes] = set()
    for words in (statement.words for side in sides for statement in side.differing):
        for start, at in qualified_names(words):
            forms[words[at]].add(words[start : at + 1])
        bare.update(word for at, word in enumerate(words) if is_variable(words, at))
    return {
        form
        for name, (form, *others) in forms.items()
        if name in bare and not others
        if (name not in parameters if form[0] == b"this" else _is_static(form, imported))
    }


def _is_static(form: Words, imported: set[bytes]) -> bool:
    """Whether the qualifier is a package or a type, and no object."""
    is_package = len(form) > 3 and form[-1][:1].isupper()
    is_inner_type = form[0][:1].isupper() and form[-1][:1].isupper()
    return form[-2] == b"::" or is_package or is_inner_type or form[-1] in imported
