"""A function's parameters, a call's arguments, and whether the two fit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from faultcast.syntax.languages.name_rules import Declaration, Sort, word_of
from faultcast.syntax.names.file_names import WORD, FileNames

_VARIADIC = re.compile(r"^\*(?!\s*const)|\.\.\.|\bvararg\s|\bparams\s")
_RECEIVER = re.compile(r"(&\s*('\w+\s+)?)?(mut\s+)?(self|cls)\b|this\s*:|void$")
_HARMLESS_DECORATORS = re.compile(r"@(\w+\.)*(\w+method|override|overload|final|deprecated)\b")
_BODIES = ("body", "block", "declaration_list")
_TRAILING_LAMBDA = "annotated_lambda"


class Parameter(NamedTuple):
    name: str
    is_required: bool
    by_position: bool = True
    default: str = ""  # without layout


class Arguments(NamedTuple):
    positional: tuple[str, ...]
    keywords: frozenset[str]
    has_trailing_lambda: bool  # Kotlin gives it to the last parameter


class Misfit(NamedTuple):
    problem: str  # "missing", "unknown", "too many" or "shifted"
    parameter: str = ""
    other: str = ""  # where a shifted argument now goes


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    takes_more: bool  # any number of further arguments
    takes_any_keyword: bool

    def misfit(self, arguments: Arguments, *, checks_count: bool) -> Misfit | None:
        parameters = self.parameters[: -1 if arguments.has_trailing_lambda else None]
        positional = [parameter for parameter in parameters if parameter.by_position]
        unknown = arguments.keywords - {parameter.name for parameter in parameters}
        if unknown and not self.takes_any_keyword:
            return Misfit("unknown", min(unknown))
        if len(arguments.positional) > len(positional) and not self.takes_more:
            return Misfit("too many")
        given = {*positional[: len(arguments.positional)]}
        for parameter in parameters if checks_count else ():
            is_given = parameter in given or parameter.name in arguments.keywords
            if parameter.is_required and not is_given:
                return Misfit("missing", parameter.name)
        return None

    def shift(self, later: "Signature", arguments: Arguments) -> Misfit | None:
        """An argument that now goes to another parameter, although its own is still there."""
        names = [parameter.name for parameter in later.parameters]
        for text, old, new in zip(arguments.positional, self.parameters, names, strict=False):
            if old.name.strip("_") and old.name != new and old.name in names and text != new:
                return Misfit("shifted", old.name, new)
        return None


def signatures_of(file: FileNames, declared: Declaration) -> list[Signature]:
    """A function has one, and a type one for each constructor. Empty if they cannot be known."""
    holder, rules = declared.holder, file.rules
    if declared.sort is Sort.FUNCTION:
        functions = [holder]
    elif declared.sort is Sort.TYPE:
        bodies = [child for child in holder.named_children if child.type.endswith(_BODIES)]
        members = [member for body in (holder, *bodies) for member in body.named_children]
        functions = [holder] + [
            member
            for member in members
            if {member.type, word_of(member.child_by_field_name("name"))} & rules.constructors
        ]
    else:
        return []
    if is_wrapped(declared):
        return []
    lists = (_parameter_list(file, function) for function in functions)
    found = [_signature(file, listed) for listed in lists if listed and not listed.has_error]
    if not rules.checks_argument_count and re.search(r"\barguments\b", word_of(holder)):
        return [each._replace(takes_more=True) for each in found]  # JavaScript's list of them all
    return found


def is_wrapped(declared: Declaration) -> bool:
    """Whether a Python decorator may have put something else in the function's place."""
    around = declared.holder.parent
    if not around or around.type != "decorated_definition" or declared.sort is Sort.TYPE:
        return False
    decorators = (word_of(child) for child in around.named_children if child.type == "decorator")
    return not all(map(_HARMLESS_DECORATORS.match, decorators))


def arguments_of(file: FileNames, call: Node) -> Arguments | None:
    """None if they cannot be counted, as in `f(*items)`."""
    types = file.source.language.vocabulary.arguments
    listed = next((child for child in call.children if child.type in types), None)
    after = call.next_named_sibling or call
    has_lambda = _TRAILING_LAMBDA in (after.type, call.named_children[-1].type)
    if call.has_error or not (listed or has_lambda):
        return None
    texts = [
        word_of(each) for each in (listed.named_children if listed else ()) if not each.is_extra
    ]
    if any(re.match(file.rules.spread_argument, text, re.DOTALL) for text in texts):
        return None
    keywords = {text: re.match(file.rules.keyword_argument, text) for text in texts}
    return Arguments(
        tuple(text for text in texts if not keywords[text]),
        frozenset(found[1] for found in keywords.values() if found),
        has_lambda,
    )


def _parameter_list(file: FileNames, function: Node) -> Node | None:
    node: Node | None = function
    while node:
        own = node.child_by_field_name("parameters")
        for child in (own,) if own else node.named_children:
            if child.type in file.rules.parameters:
                return child
        inner = node.named_children[-1:] if node.type == "reference_declarator" else [None]
        node = node.child_by_field_name("declarator") or inner[0]
    return None


def _signature(file: FileNames, listed: Node) -> Signature:
    parameters: list[Parameter] = []
    takes_more = takes_any_keyword = False
    by_position = True
    for index, nodes in enumerate(_between_commas(listed)):
        text = " ".join(map(word_of, nodes))
        marks = {part.type for node in nodes for part in (node, *node.children)}
        before_default = text.partition("=")[0] if "=" in marks else text
        if text == "/" or (index == 0 and _RECEIVER.match(text)):
            continue
        if text.startswith("**"):
            takes_any_keyword = True
        elif _VARIADIC.search(_without_brackets(before_default)):
            takes_more, by_position = takes_more or text != "*", False
        else:
            is_required = marks.isdisjoint({"=", "?"})
            names = _declared_names(file, nodes) or [""]
            default = "".join(text.partition("=")[2].split()) if "=" in marks else ""
            parameters += [Parameter(name, is_required, by_position, default) for name in names]
    return Signature(tuple(parameters), takes_more, takes_any_keyword)


def _without_brackets(text: str) -> str:
    """The type of a parameter may hold dots of its own, as in `Callable[..., int]`."""
    return re.sub(r"[(\[{].*[)\]}]", "", text, flags=re.DOTALL)


def _between_commas(listed: Node) -> Iterator[list[Node]]:
    nodes: list[Node] = []
    for child in listed.children[1:]:
        if child.type in (",", ")"):
            yield from [nodes] if nodes else []
            nodes = []
        elif not child.is_extra:
            nodes.append(child)


def _declared_names(file: FileNames, nodes: list[Node]) -> list[str]:
    """Go gives several parameters one type, as in `a, b int`."""
    if len(several := nodes[0].children_by_field_name("name")) > 1:
        return list(map(word_of, several))
    text = " ".join(map(word_of, nodes))
    if text.startswith(("{", "(")):  # it is taken apart, and has no name of its own
        return []
    for word in WORD.findall(text):
        for declared in file.declarations(word):
            if nodes[0].start_byte <= declared.node.start_byte < nodes[-1].end_byte:
                return [word]
    return []
