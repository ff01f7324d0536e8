"""How Go declares, imports and uses names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from faultcast.syntax.languages.name_rules import (
    EVERY_NAME,
    Declaration,
    Files,
    Import,
    NameRules,
    Sort,
    children_of,
    folder_of,
    places,
    word_of,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORTS = re.compile(r"^import\s*(?:\([^()]*+\)|.*)", re.MULTILINE)
_IMPORTED = re.compile(r'(?:(?!import\b)\b(\w+)[ \t]+|(\.)[ \t]+)?"([^"\n]+)"')


def _imports(code: str) -> Iterator[Import]:
    for block in _IMPORTS.finditer(code):
        for found in _IMPORTED.finditer(code, *block.span()):
            alias, dot, module = found.groups()
            last = re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2]
            usual = re.sub(r"^go-|[-.]go$", "", last)
            name, alias = (EVERY_NAME, "") if dot else ("", alias or usual)
            yield Import(module, name, alias, *found.span())


def _locate(importer: str, module: str, files: Files) -> list[str]:
    for path, declared in _modules(files):
        if f"{module}/".startswith(f"{declared}/"):
            folder = (folder_of(path) + module.removeprefix(declared)).strip("/")
            sources = (file for file in files.in_folder(folder) if file.endswith(".go"))
            return [file for file in sources if not file.endswith("_test.go")]
    return []


@lru_cache(maxsize=2)  # every import of every file asks, and a change has two commits
def _modules(files: Files) -> list[tuple[str, str]]:
    """Each `go.mod` with the name of its module, the deepest first."""
    return [
        (path, declared[1].decode(errors="replace"))
        for path in sorted(files.named("go.mod"), key=len, reverse=True)
        if (declared := re.search(rb"(?m)^module\s+(\S+)", files.read(path)))
    ]


def _bases(node: "Node") -> Iterator["Node"]:
    """Embedded types, and the type that an alias or a new name stands for."""
    if not (body := node.child_by_field_name("type")):
        return
    if body.type == "interface_type":
        yield from (each.named_children[0] for each in children_of(body, "type_elem"))
    elif body.type == "struct_type":
        for field in children_of(body.named_children[0], "field_declaration"):
            if not field.child_by_field_name("name"):
                yield field.named_children[0]
    else:
        yield body


def _refine(declared: Declaration) -> Declaration | None:
    holder = declared.holder
    if receiver := holder.child_by_field_name("receiver"):
        owner = re.search(r"(\w+)\s*(\[.*)?\)$", word_of(receiver))
        return declared._replace(owner=owner[1]) if owner else declared
    if holder.type == "const_spec" and holder.parent and not declared.is_local:
        # A constant with no value repeats the one above it.
        model: Node | None = holder
        while model and not model.child_by_field_name("value"):
            model = model.prev_named_sibling
        if model and (model.child_by_field_name("type") or "iota" in word_of(model)):
            return declared._replace(sort=Sort.CASE)
    return declared


RULES = NameRules(
    family="go",
    imports=_imports,
    locate=_locate,
    test_case=r"^func (\(.*\) )?(Test(?!Main\b)|Fuzz|Example)|\b(Describe|It)\(\"",
    declares=places(
        Sort.FUNCTION, "function_declaration.name method_declaration.name method_elem.name"
    )
    | places(Sort.TYPE, "type_spec.name type_alias.name")
    | places(
        Sort.VALUE,
        "const_spec.name var_spec.name short_var_declaration.left range_clause.left "
        "type_switch_statement.alias receive_statement.left parameter_declaration.name "
        "variadic_parameter_declaration.name field_declaration.name "
        "type_parameter_declaration.name",
    ),
    patterns=kinds("expression_list"),
    scopes=kinds("func_literal method_elem"),
    types=kinds("type_spec type_alias"),
    accesses=kinds("selector_expression qualified_type"),
    calls=kinds("call_expression"),
    parameters=kinds("parameter_list"),
    wrappers=kinds(
        "parenthesized_expression unary_expression pointer_type generic_type composite_literal"
    ),
    not_uses=kinds("keyed_element.key/literal_element.* package_clause.* type_elem.first"),
    bases=_bases,
    refine=_refine,
    package=r"^package\s+(\w+)",
    package_is_folder=True,
    self_words=kinds(""),
    adds_to_type=r"func \([^)]*\bTYPE\b",
    builtins=r"_|nil|true|false|iota|"
    r"any|bool|byte|comparable|complex\d*|error|float\d+|u?int\d*|rune|string|uintptr|"
    "append|cap|clear|close|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover",
    must_be_declared=r"\w\w+",
    members_must_be_declared=r"[a-z]\w*",
    asynchronous="(?!)",
    nothing="nil",
)
