"""Finds what a name in the code refers to, through scopes, types, imports and packages.

The answer is a list, since a name may have overloads. An empty list means that nothing in the
repository declares the name where it is used. Types are known only where the code writes them or
constructs an object, and whatever is not known is answered with `Unknown`, never with a guess.
"""

import re
from collections.abc import Callable, Hashable, Iterator

from tree_sitter import Node

from faultcast.mining.usage.meanings import (
    OUTSIDE,
    PERHAPS,
    Declared,
    Meaning,
    Module,
    Unknown,
    declared_in,
    is_found,
    only_perhaps,
)
from faultcast.mining.usage.snapshot import SourceTree
from faultcast.syntax.languages.imports import submodule
from faultcast.syntax.languages.name_rules import (
    EVERY_NAME,
    NEVER,
    Declaration,
    Import,
    Sort,
    folder_of,
    word_of,
)
from faultcast.syntax.names.file_names import FileNames, Use
from faultcast.syntax.names.places import ancestors, is_name, unwrapped
from faultcast.syntax.names.results import declared_type, header_of, initial_value, is_asynchronous

_MAX_DEPTH = 40  # of questions that wait for each other


class Lookup:
    def __init__(self, snapshot: SourceTree) -> None:
        self.snapshot = snapshot
        self._answers: dict[Hashable, list[Meaning]] = {}
        self._depth = 0

    def forget(self) -> None:
        """After a search, more files are known."""
        self._answers.clear()

    def of_use(self, file: FileNames, use: Use) -> list[Meaning]:
        if not use.qualifier:
            return self._of_bare(file, use)
        owners = self.types_of(file, use.qualifier)
        path = word_of(use.qualifier)
        if not owners and file.rules.separator and re.fullmatch(r"[\w.:]+", path):
            owners = self._module(file, path)
        if not owners and use.qualifier.type == "namespace_identifier":
            return self._in_namespace(file, path, use.name)
        found = [
            each for owner in owners or OUTSIDE for each in self._member(owner, use.name, file)
        ]
        return [each for each in found if self._suits(each, file, use)]

    def of_import(self, file: FileNames, imported: Import) -> list[Meaning]:
        if not imported.module:  # the file exports a name of its own
            own = self._top_level(file, imported.name, from_outside=False)
            return own or OUTSIDE
        modules = self._module(file, imported.module)
        if not imported.name:
            return modules
        return [found for each in modules for found in self._member(each, imported.name, file)]

    def types_of(self, file: FileNames, node: Node) -> list[Meaning]:
        """The type or module that an expression is, or is an instance of."""
        return self._once(("type", file, node), lambda: self._types_of(file, node), OUTSIDE)

    def _once(
        self, key: Hashable, find: Callable[[], list[Meaning]], in_circle: list[Meaning]
    ) -> list[Meaning]:
        """Remembers each answer. A question that leads back to itself gets `in_circle`."""
        if key not in self._answers:
            if self._depth > _MAX_DEPTH:
                return OUTSIDE
            self._answers[key] = in_circle
            self._depth += 1
            self._answers[key] = list(dict.fromkeys(find()))
            self._depth -= 1
        return self._answers[key]

    def _types_of(self, file: FileNames, node: Node) -> list[Meaning]:
        node = unwrapped(node, file.rules)
        if word_of(node) in file.rules.self_words:
            return next(self._types_around(file, node), OUTSIDE)
        if file.rules.base_word and file.rules.base_word == word_of(node):
            own = declared_in(next(self._types_around(file, node), []))
            bases = [base for each in own for base in file.rules.bases(each.declaration.holder)]
            is_plain = (
                bases and own[0].file is file and (len(bases) == 1 or not file.rules.adds_member)
            )
            return self.types_of(file, bases[0]) if is_plain else OUTSIDE
        is_call = node.type in file.rules.calls
        name = file.callee(node) if is_call else node
        if not (is_name(name) and (use := file.use_at(name))):
            return [] if name.type in ("crate", "super") and not is_call else OUTSIDE
        found = self.of_use(file, use)
        found = [each for each in found if each is not Unknown.PERHAPS] or found
        types = [kind for each in found for kind in self._type_held(each, is_call=is_call)]
        names = {each.declaration.name for each in declared_in(types)}
        if Unknown.OUTSIDE in types or len(names) > 1 or (is_call and not types):
            return OUTSIDE
        return [each for each in types if each is not Unknown.PERHAPS]

    def _type_held(self, meaning: Meaning, *, is_call: bool) -> list[Meaning]:
        if not isinstance(meaning, Declared) or meaning.declaration.sort is Sort.TYPE:
            return [meaning]
        file, declared = meaning
        if is_call != (declared.sort is Sort.FUNCTION):
            return OUTSIDE
        if is_call and is_asynchronous(file, declared.holder):
            return OUTSIDE
        written = declared_type(declared)
        if not written or word_of(written) in ("var", "auto", "const auto"):
            written = None if is_call else initial_value(declared)
        is_array = declared.node.parent and declared.node.parent.type == "array_declarator"
        return (self.types_of(file, written) if written and not is_array else []) or OUTSIDE

    def _types_around(self, file: FileNames, node: Node) -> Iterator[list[Meaning]]:
        for scope in file.scopes_around(node):
            declared = file.declaration_of(scope)
            if scope.type in file.functions:
                if declared and declared.owner and not declared.scope:  # it stands outside its type
                    yield self._in_file(file, declared.owner) or OUTSIDE
            elif declared:
                yield [Declared(file, declared)]
            else:
                name = file.type_name(scope)
                is_named = name and word_of(name) not in file.rules.self_words
                yield (self.types_of(file, name) if name and is_named else []) or OUTSIDE

    def _of_bare(self, file: FileNames, use: Use) -> list[Meaning]:
        def suitable(meanings: list[Meaning]) -> list[Meaning]:
            return [each for each in meanings if self._suits(each, file, use)]

        declarations = file.declarations(use.name)
        sees_members = True  # in Python, only the class's own body and its methods' headers do
        for scope in file.scopes_around(use.node):
            own = [each for each in declarations if each.scope == scope]
            if scope.type in file.functions:
                body = scope.child_by_field_name("body") or scope
                sees_members = sees_members and use.node.start_byte < body.start_byte
            if not (file.rules.implicit_self or sees_members) or scope.type in file.functions:
                own = [each for each in own if each.is_local]
            elif file.rules.implicit_self:
                own = [each for each in own if each.owner == "?"]
            if near := suitable([Declared(file, each) for each in own]):
                return near
        if any(each.is_local and each.scope in [*ancestors(use.node)] for each in declarations):
            return OUTSIDE
        found: list[Meaning] = []
        for types in self._types_around(file, use.node) if file.rules.implicit_self else ():
            for each in types:
                found += suitable(only_perhaps(self._member(each, use.name, file)))
            if is_found(found):
                return found
        return found + suitable(self._in_file(file, use.name))

    def _suits(self, meaning: Meaning, file: FileNames, use: Use) -> bool:
        """In Java, `size()` never means the field `size`."""
        if not isinstance(meaning, Declared) or meaning.file.rules is not file.rules:
            return True
        declared, apart = meaning.declaration, file.rules.calls_apart
        is_bare_apart = apart and file.rules.implicit_self and not use.qualifier
        is_record_part = declared.holder.type == "formal_parameter" and not declared.is_local
        if is_record_part or not (use.expression.type in apart or is_bare_apart):
            return True
        return declared.sort is Sort.TYPE or bool(use.call) == (declared.sort is Sort.FUNCTION)

    def _in_file(self, file: FileNames, name: str) -> list[Meaning]:
        """What a name means outside all functions and types."""
        found = self._top_level(file, name, from_outside=False)
        if file.rules.package != NEVER and (file.rules.has_overloads or not is_found(found)):
            is_imported = any(imported.alias == name for imported in file.imports)
            folder = self.snapshot.tree.in_folder(folder_of(file.path))
            paths = tuple(folder) if file.rules.package_is_folder else ()
            found = found + (
                [] if is_imported else self._in_module(Module(file, file.package, paths), name)
            )
        return found

    def _top_level(self, file: FileNames, name: str, *, from_outside: bool) -> list[Meaning]:
        def find() -> list[Meaning]:
            rules, folder_name = file.rules, folder_of(file.path).rpartition("/")[2]
            imports = [
                each
                for each in file.imports
                if (
                    each.is_passed_on
                    if from_outside
                    else not (rules.exporter and each.is_passed_on)
                )
            ]
            found: list[Meaning] = [
                Declared(file, each)
                for each in file.declarations(name)
                if is_top_level(file, each) and (not from_outside or is_exported(file, each))
            ]
            for imported in imports:
                if imported.alias == name:
                    # An import that leads nowhere is a library's, or is told by itself. But
                    # `from . import cart` in a package's own file leads on to the module `cart`.
                    is_circle = from_outside and imported.module.strip(".") in ("", folder_name)
                    found += self.of_import(file, imported) or ([] if is_circle else OUTSIDE)
            if found and not rules.is_global:
                return found
            for imported in imports:
                for module in (
                    self._module(file, imported.module) if imported.name == EVERY_NAME else ()
                ):
                    is_system_header = rules.is_global and module is Unknown.OUTSIDE
                    found += (
                        [] if is_system_header else only_perhaps(self._member(module, name, file))
                    )
            if not found and file.is_unclear(name):
                return OUTSIDE
            return found + (PERHAPS if file.hides_names and not from_outside else [])

        return self._once(("top", file, name, from_outside), find, [])

    def _module(self, file: FileNames, name: str) -> list[Meaning]:
        def find() -> list[Meaning]:
            rules = file.rules
            outer, _, last = name.rpartition(rules.separator or "\0")
            if rules.package != NEVER and not rules.package_is_folder:
                around = self._module(file, outer) if outer and last[:1].isupper() else []
                found = [kind for each in around for kind in self._member(each, last, file)]
                return [*declared_in(found)] or [Module(file, name, ())]
            if paths := rules.locate(file.path, name, self.snapshot.tree):
                return [Module(file, name, tuple(paths))]
            if rules.separator != "::" or not last[:1].isupper():  # only Rust imports from types
                return OUTSIDE
            found = self.of_import(file, Import(outer, last, ""))
            return [*declared_in(found)] or OUTSIDE

        return self._once(("module", file, name), find, OUTSIDE)

    def _member(self, owner: Meaning, name: str, user: FileNames) -> list[Meaning]:
        if isinstance(owner, Unknown):
            return OUTSIDE
        if isinstance(owner, Module):
            return self._in_module(owner, name)
        if owner.declaration.sort is not Sort.TYPE:
            return OUTSIDE
        found = self._once(("member", owner, name), lambda: self._in_type(owner, name), [])
        return found if is_found(found) or owner.file.rules is user.rules else OUTSIDE

    def _in_module(self, module: Module, name: str) -> list[Meaning]:
        importer, rules, can_see = module.importer, module.importer.rules, self.snapshot.can_see
        if module.paths:
            files = self.snapshot.files(module.paths, rules.family)
        else:
            files = self.snapshot.files_with(name, importer)
            files = [file for file in files if file.package == module.name]
        found: list[Meaning] = []
        for file in files:
            if rules.package == NEVER or (file.mentions(name) and can_see(importer, file)):
                found += self._top_level(file, name, from_outside=True)
                found += PERHAPS if rules.package == NEVER and file.hides_names else []
        inner = submodule(importer.path, module.name, name)
        if module.paths and inner != module.name and not is_found(found):
            paths = rules.locate(importer.path, inner, self.snapshot.tree)
            found += [Module(importer, inner, tuple(paths))] if paths else []
        return found if files or not module.paths else OUTSIDE

    def _in_type(self, owner: Declared, name: str) -> list[Meaning]:
        file, declared = owner
        rules = file.rules
        found: list[Meaning] = [
            Declared(other, member)
            for other in self._files_adding_to(owner, name)
            for member in other.declarations(name)
            if member.owner == declared.name and self._belongs(other, member, owner)
        ]
        if found and not rules.has_overloads:
            return found
        for base in rules.bases(declared.holder):
            for kind in self.types_of(file, base) or OUTSIDE:
                found += only_perhaps(self._member(kind, name, file))
        if not found and file.is_unclear(name):
            return OUTSIDE
        around = declared.holder.parent
        is_decorated = bool(around and around.type == "decorated_definition")
        is_open = file.hides_names or is_decorated or "@" in header_of(declared.holder)
        return found + (PERHAPS if is_open else [])

    def _files_adding_to(self, owner: Declared, name: str) -> list[FileNames]:
        file, rules = owner.file, owner.file.rules
        if rules.package_is_folder:
            folder = self.snapshot.tree.in_folder(folder_of(file.path))
            others = self.snapshot.files(folder, rules.family)
        else:
            others = self.snapshot.files_with(name, file) if rules.adds_to_type != NEVER else []
        type_name = owner.declaration.name
        adding = re.compile(rules.adds_to_type.replace("TYPE", re.escape(type_name)))
        return [file] + [
            other
            for other in others
            if other is not file and other.mentions(name) and other.mentions(type_name)
            if adding.search(other.code)
        ]

    def _belongs(self, file: FileNames, member: Declaration, owner: Declared) -> bool:
        """Several types may have one name."""
        if around := member.scope and file.declaration_of(member.scope):
            is_twin = around.owner == owner.declaration.owner and not around.is_local
            return around == owner.declaration or (is_twin and file.package == owner.file.package)
        return file is owner.file or owner in self._in_file(file, owner.declaration.name)

    def _in_namespace(self, file: FileNames, namespace: str, name: str) -> list[Meaning]:
        """C++ namespaces are not followed, but `shop::open` means an `open` inside `shop`."""
        return [
            each
            for each in declared_in(self._in_file(file, name))
            for node in ancestors(each.declaration.node)
            if word_of(node.child_by_field_name("name")).endswith(namespace)
        ]


def is_top_level(file: FileNames, declared: Declaration) -> bool:
    is_extension = file.rules.has_extensions and not declared.scope
    return not declared.is_local and (not declared.owner or is_extension)


def is_exported(file: FileNames, declared: Declaration) -> bool:
    exporter = file.rules.exporter
    return not exporter or any(node.type == exporter for node in ancestors(declared.node))
