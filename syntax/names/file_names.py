"""Where one file declares and uses a name. Each name is looked for only when it is asked about."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from faultcast.syntax.languages.imports import code_of, imports_of, name_rules
from faultcast.syntax.languages.name_rules import Declaration, Import, Sort, word_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.names.places import (
    ancestors,
    field_of,
    is_name,
    outside_patterns,
    place_in,
    unwrapped,
)
from faultcast.syntax.structure.functions import first_line, last_line, name_node

WORD = re.compile(r"[^\W\d][\w$]*")
_WORD_BYTE = re.compile(rb"[\w$]")
_MEMBER_ADDED = re.compile(r"\b(?:self|this)\.(\w+)[^=(\n]*=(?!=)")
_BYTES_PER_MENTION = 150  # parsing these takes about as long as following one mention
_LARGE_FILE = 50_000  # bytes; in a larger tree, each step to a parent takes longer
_PROPERTIES = ("property_declaration.name",)  # values that have a body, as a function does
_BARE_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier")
_PACKAGE_NAMES = ("package_identifier", "namespace_identifier")


class Use(NamedTuple):
    node: Node  # the name
    qualifier: Node | None  # the `a` of `a.b`
    expression: Node  # the name with its qualifier
    call: Node | None  # if it is called here

    @property
    def name(self) -> str:
        return word_of(self.node)

    @property
    def line(self) -> int:
        return first_line(self.node)


class FileNames:
    def __init__(
        self, path: str, source: SourceFile, spend: Callable[[int], None] = lambda work: None
    ) -> None:
        """`spend` is told the work before it is done, in mentions of a name, and may raise."""
        self._spend = spend
        self.path = path
        self.source = source
        self.rules = name_rules(path)
        self.functions = source.language.vocabulary.functions | self.rules.scopes
        self._declaring_places = frozenset(self.rules.declares)
        self._words: dict[str, list[Node]] = {}
        self._declarations: dict[str, list[Declaration]] = {}

    @cached_property
    def code(self) -> str:
        return code_of(self.path, self.source.text)

    @cached_property
    def keys(self) -> list[bytes]:
        """Each line without its comments and layout."""
        return self.source.lexed.keys

    @cached_property
    def imports(self) -> Sequence[Import]:
        return imports_of(self.path, self.source.text)

    @cached_property
    def package(self) -> str:
        found = re.search(self.rules.package, self.code, re.MULTILINE)
        return found[1] if found else ""

    @cached_property
    def hides_names(self) -> bool:
        return bool(re.search(self.rules.hides_names, self.code))

    def line_of(self, imported: Import) -> int:
        """The line on which the import gives its name."""
        name = re.compile(rf"(?<![\w$]){re.escape(imported.name or imported.module)}(?![\w$])")
        found = name.search(self.code, imported.start, imported.end)
        return self.code.count("\n", 0, found.start() if found else imported.start) + 1

    def mentions(self, name: str) -> bool:
        return next(word_offsets(self.source.text, name.encode()), None) is not None

    def words(self, name: str) -> list[Node]:
        """The smallest node around each mention of the name, outside imports."""
        if name not in self._words:
            self._words[name] = list(self._find(name)) if self.mentions(name) else []
        return self._words[name]

    def declarations(self, name: str) -> list[Declaration]:
        if name not in self._declarations:
            found = map(self._declared_at, filter(is_name, self.words(name)))
            self._declarations[name] = [declared for declared in found if declared]
        return self._declarations[name]

    def uses(self, name: str) -> list[Use]:
        declaring = {declared.node for declared in self.declarations(name)}
        nodes = (node for node in self.words(name) if is_name(node) and node not in declaring)
        return [use for node in nodes if (use := self.use_at(node))]

    def declared_on(self, lines: Sequence[int]) -> list[Declaration]:
        """What these lines, which must be in order, declare for use outside a function."""
        names: list[str] = []
        for node in self.outline(lines):
            name = name_node(node) if node.type in self.functions else node
            names += [word_of(name)] if name and is_name(name) else []
        for line in lines if self.rules.adds_member else ():
            names += _MEMBER_ADDED.findall(self.source.lines[line - 1].decode(errors="replace"))
        wanted = set(lines)
        found = (declared for name in dict.fromkeys(names) for declared in self.declarations(name))
        return [each for each in found if not each.is_local and first_line(each.node) in wanted]

    def outline(self, lines: Sequence[int]) -> Iterator[Node]:
        """The nodes that touch these lines, which must be in order, down to the functions."""
        pending = [self.source.tree.root_node]
        while pending:
            node = pending.pop()
            if bisect_left(lines, first_line(node)) < bisect_right(lines, last_line(node)):
                self._spend(1)
                yield node
                if node.type not in self.functions or not name_node(node):
                    pending += reversed(node.named_children)

    def is_unclear(self, name: str) -> bool:
        """Whether a macro, or code that the grammar cannot read, may declare the name."""
        for node in self.words(name):
            around = [node, *ancestors(node)]
            function = next((each for each in around if each.type in self.functions), None)
            types = {each.type for each in around}
            if "comment" in node.type:
                continue
            if "ERROR" in types or (function or around[-2:][0]).has_error:
                return True
            if not function and not types.isdisjoint(self.rules.macros):
                return True
        if not self.mentions(name):
            return False
        source, word = self.source, name.encode()
        hidden = (
            line for number in source.masked_lines for line in source.lines[number - 1 : number]
        )
        return source.is_cut_off or any(
            any(True for _ in word_offsets(line, word)) for line in hidden
        )

    def use_at(self, node: Node) -> Use | None:
        """None for a word that refers to nothing, such as a label or the key in a record."""
        rules, expression, qualifier = self.rules, node, None
        if not node.parent or place_in(node, rules.not_uses):
            return None
        if node.parent.type == "value_argument" and word_of(node.next_sibling) == "=":
            return None  # the name of an argument in Kotlin
        if node.parent.type.startswith(("generic_name", "template_")):
            expression = node.parent
        if (parent := expression.parent) and parent.type in rules.accesses:
            qualifier = expression.prev_named_sibling
            while qualifier and (qualifier.is_extra or qualifier.type == "optional_chain"):
                qualifier = qualifier.prev_named_sibling
            if qualifier or (parent.type in rules.calls and field_of(expression, parent) == "name"):
                expression = parent
        if not qualifier and node.type not in (*_BARE_NAMES, *_PACKAGE_NAMES):
            return None
        return Use(node, qualifier, expression, self._call_of(expression, node))

    def callee(self, call: Node) -> Node:
        """The name that a call calls, or whatever else stands there."""
        fields = map(call.child_by_field_name, ("name", "function", "constructor", "type"))
        return unwrapped(next(filter(None, fields), call.named_children[0]), self.rules)

    def scopes_around(self, node: Node) -> Iterator[Node]:
        """The functions and types that hold the node, innermost first."""
        rules = self.rules
        for parent in ancestors(node):
            is_scope = parent.type in self.functions or parent.type in rules.types
            if is_scope or (
                parent.type in self._unnamed_types and place_in(node, rules.unnamed_types)
            ):
                yield parent
            node = parent

    def type_name(self, scope: Node) -> Node | None:
        """For Rust's `impl`, the type that it adds to; for C's `typedef struct`, the new name."""
        if scope.type not in self.rules.types:
            return None
        name = scope.child_by_field_name("name") or scope.child_by_field_name("type")
        if not name and scope.parent and scope.parent.type == "type_definition":
            name = name_node(scope.parent)
        return name and unwrapped(name, self.rules)

    def declaration_of(self, scope: Node) -> Declaration | None:
        """Of a function or type that has a name."""
        name = name_node(scope)
        declarations = self.declarations(word_of(name)) if name else []
        return next((each for each in declarations if each.node == name), None)

    @cached_property
    def _unnamed_types(self) -> set[str]:
        return {place.partition(".")[0] for place in self.rules.unnamed_types}

    @cached_property
    def _import_lines(self) -> set[int]:
        spans = {(each.start, each.end) for each in self.imports if each.end}
        lines: set[int] = set()
        for start, end in spans:
            first = self.code.count("\n", 0, start) + 1
            lines.update(range(first, first + self.code.count("\n", start, end - 1) + 1))
        return lines

    @cached_property
    def _parsed_text(self) -> bytes:
        """The parser may have been given a recoded text, so offsets come from its own."""
        self._spend(len(self.source.text) // _BYTES_PER_MENTION)
        return self.source.tree.root_node.text or b""

    def _find(self, name: str) -> Iterator[Node]:
        offsets, word = list(word_offsets(self._parsed_text, name.encode())), name.encode()
        self._spend(len(offsets) * (1 + len(self._parsed_text) // _LARGE_FILE))
        root = self.source.tree.root_node
        for offset in offsets:
            start = root.start_byte + offset
            node = root.descendant_for_byte_range(start, start + len(word))
            if node and first_line(node) not in self._import_lines:
                yield node

    def _call_of(self, expression: Node, name: Node) -> Node | None:
        call: Node | None = expression
        while call and call.type not in self.rules.calls:
            call = call.parent
            if (
                call
                and call.type not in self.rules.wrappers | self.rules.accesses | self.rules.calls
            ):
                return None
        return call if call and self.callee(call) == name else None

    def _declared_at(self, node: Node) -> Declaration | None:
        rules = self.rules
        outer = outside_patterns(node, rules)
        if not (holder := outer.parent):
            return None
        if not (place := place_in(outer, self._declaring_places)):
            return self._member_added_at(node)
        is_own_name = rules.declares[place] in (Sort.FUNCTION, Sort.TYPE) or place in _PROPERTIES
        start = holder if is_own_name else outer
        scope = next(self.scopes_around(start), None)
        is_local = bool(scope and scope.type in self.functions)
        for listed in ancestors(start) if not is_local else ():
            if listed == scope:
                break
            header = listed.parent.type if listed.parent else ""
            if listed.type in rules.parameters and header not in rules.types | rules.constructors:
                scope, is_local = listed, True  # a parameter of a function that has no body
                break
        owner = "" if is_local or not scope else word_of(self.type_name(scope)) or "?"
        sort = rules.declares[place]
        return rules.refine(Declaration(word_of(node), sort, node, holder, scope, owner, is_local))

    def _member_added_at(self, node: Node) -> Declaration | None:
        """By an assignment to `this.name`."""
        access, rules = node.parent, self.rules
        if not (access and rules.adds_member and access.type in rules.accesses):
            return None
        outer = outside_patterns(access, rules)
        if word_of(node.prev_named_sibling) not in rules.self_words or not outer.parent:
            return None
        if not place_in(outer, rules.adds_member):
            return None
        scope = next((s for s in self.scopes_around(node) if s.type not in self.functions), None)
        owner = (scope and word_of(self.type_name(scope))) or "?"
        return Declaration(word_of(node), Sort.VALUE, node, outer.parent, scope, owner)


def word_offsets(text: bytes, word: bytes) -> Iterator[int]:
    """The offset of each place where the word stands whole."""
    start = text.find(word) if word else -1  # the parser mends broken code with empty names
    while start >= 0:
        end = start + len(word)
        if not (_WORD_BYTE.match(text, end) or (start and _WORD_BYTE.match(text, start - 1))):
            yield start
        start = text.find(word, end)
