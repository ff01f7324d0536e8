"""What a function gives back, and what a caller does with that."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from faultcast.syntax.languages.name_rules import Declaration, word_of
from faultcast.syntax.names.file_names import FileNames
from faultcast.syntax.names.places import ancestors, field_of, is_name

_RETURN_TYPE_FIELDS = ("return_type", "returns", "result", "type")
_OPTIONAL_TYPE = re.compile(r"^\W*(\w+\.)?Option(al)?[<\[]|\?$|\|\s*(None|null|undefined)$")
_FUTURE = re.compile(r"Promise|Task|Future|Awaitable|Coroutine|\.then\b")
_UNSAFE_MARKS = (".", "->", "[")  # but not `?.`
_INDEXING = ("subscript", "index_expression", "element_access", "array_access")


def header_of(function: Node) -> str:
    """The text of a declaration up to its body."""
    last = function.named_children[-1] if function.named_child_count else None
    body = function.child_by_field_name("body") or (last if last and "body" in last.type else None)
    length = (body.start_byte if body else function.end_byte) - function.start_byte
    return (function.text or b"")[:length].decode(errors="replace")


def declared_type(declared: Declaration) -> Node | None:
    """The type that is written for a value, or for what a function returns."""
    holder = declared.holder
    shares_type = holder.type == "variable_declarator" and holder.parent
    for node in (holder, holder.parent) if shares_type else (holder,):
        for field in _RETURN_TYPE_FIELDS:
            if node and (found := node.child_by_field_name(field)):
                return found
    later = declared.node.next_named_sibling  # Kotlin's grammar has no fields for these
    while later and later.type == "function_value_parameters":
        later = later.next_named_sibling
    return later if later and later.type in ("user_type", "nullable_type") else None


def initial_value(declared: Declaration) -> Node | None:
    """What is assigned, where the declaration has just one name."""
    for node in ancestors(declared.node):
        if "," in (child.type for child in node.children) or "pattern" in node.type:
            return None
        marks = [child for child in node.children if child.type in ("=", ":=")]
        if marks and (value := marks[0].next_named_sibling):
            is_list_of_one = value.type == "expression_list" and value.named_child_count == 1
            return value.named_children[0] if is_list_of_one else value
        if node == declared.holder:
            break
    return None


def is_asynchronous(file: FileNames, function: Node) -> bool:
    return bool(re.search(file.rules.asynchronous, header_of(function).partition("(")[0]))


def may_give_future(file: FileNames, function: Node) -> bool:
    """Whether callers may have had to wait for it although it is not marked as asynchronous."""
    returned = (value for value in _returned(file, function) if value)
    passes_on = any(value.type in file.rules.calls for value in returned)
    is_typed = any(map(function.child_by_field_name, _RETURN_TYPE_FIELDS))
    return bool(_FUTURE.search(word_of(function))) or (passes_on and not is_typed)


def gives_value(file: FileNames, function: Node) -> bool:
    return any(_returned(file, function))


def may_give_nothing(file: FileNames, declared: Declaration) -> bool:
    """By its type, or by a `return` that gives nothing."""
    if _OPTIONAL_TYPE.search(word_of(declared_type(declared))):
        return True
    nothing = re.compile(rf"(.*(\? | else |: ))?({file.rules.nothing})( (if|:) .*)?|", re.DOTALL)
    return any(nothing.fullmatch(word_of(value)) for value in _returned(file, declared.holder))


def member_taken_from(file: FileNames, call: Node) -> Node | None:
    """The `.b` or `[b]` that is taken from a call's result with no test before it.

    The result may first be put in a variable, if this is the next thing done with the variable.
    """
    while call.parent and call.parent.type in ("await", "await_expression", *file.rules.wrappers):
        call = call.parent
    if found := _access_on(file, call):
        return found
    for name in _assigned_names(file, call):
        function = next(file.scopes_around(call), None)
        later = (node for node in file.words(name) if node.start_byte >= call.end_byte)
        following = next(filter(is_name, later), None)
        if following and next(file.scopes_around(following), None) == function:
            return _access_on(file, following)
    return None


def is_dropped(call: Node) -> bool:
    """Whether the call is a statement of its own."""
    return bool(call.parent and call.parent.type in ("expression_statement", "block", "module"))


def is_tested(call: Node) -> bool:
    """Whether the call's result is taken as true or false."""
    while call.parent and re.search("parenthesized|unary|not_op|boolean_op", call.parent.type):
        call = call.parent
    return bool(call.parent and field_of(call, call.parent) == "condition")


def _returned(file: FileNames, function: Node) -> Iterator[Node | None]:
    for word in file.words("return"):
        is_inside = function.start_byte <= word.start_byte < function.end_byte
        is_own = is_inside and word.type == "return" and next(file.scopes_around(word)) == function
        if is_own and word.parent:
            yield next((each for each in word.parent.named_children if not each.is_extra), None)


def _access_on(file: FileNames, node: Node) -> Node | None:
    parent, mark = node.parent, node.next_sibling
    if not (parent and mark and parent.named_children[0] == node):
        return None
    is_access = parent.type in file.rules.accesses or parent.type.startswith(_INDEXING)
    return parent if is_access and word_of(mark).startswith(_UNSAFE_MARKS) else None


def _assigned_names(file: FileNames, call: Node) -> Iterator[str]:
    line = file.source.lines[call.start_point[0]][: call.start_point[1]].decode(errors="replace")
    for name in re.findall(r"[\w$]+", line):
        if any(initial_value(each) == call for each in file.declarations(name) if each.is_local):
            yield name
