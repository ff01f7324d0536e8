"""How C and C++ declare, import and use names."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from faultcast.syntax.languages.name_rules import (
    EVERY_NAME,
    Declaration,
    Files,
    Import,
    NameRules,
    Sort,
    children_of,
    ending_with,
    folder_of,
    nearest,
    places,
    word_of,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"|(?=<))([^>"\n]+)', re.MULTILINE)


def _imports(code: str) -> Iterator[Import]:
    for found in _INCLUDE.finditer(code):
        yield Import(found[1], EVERY_NAME, "", *found.span(), is_passed_on=True)


def _locate(importer: str, module: str, files: Files) -> list[str]:
    if module.startswith("<"):  # a bare name in angle brackets is as a rule the system's
        module = module[1:] if "/" in module else f"include/{module[1:]}"
    beside = posixpath.normpath(posixpath.join(folder_of(importer), module))
    return [beside] if beside in files else nearest(ending_with(files, module), importer)


def _bases(node: "Node") -> Iterator["Node"]:
    for clause in children_of(node, "base_class_clause"):
        yield from (base for base in clause.named_children if base.type != "access_specifier")
    if node.type in ("type_definition", "alias_declaration"):
        yield from node.children_by_field_name("type")


def _refine(declared: Declaration) -> Declaration | None:
    node, holder = declared.node, declared.holder
    if holder.type.endswith("_specifier") and not holder.child_by_field_name("body"):
        return None  # `struct shop *first` only uses the name
    while node.parent and node.parent.type == "qualified_identifier":  # `Shop::open() {...}`
        owner = word_of(node.parent.child_by_field_name("scope")).partition("<")[0]
        declared, node = declared._replace(owner=declared.owner or owner), node.parent
    if declared.sort is Sort.CASE and not re.match(
        r"enum\s+(class|struct)", word_of(declared.scope)
    ):
        return declared._replace(owner="")  # a plain enum's members need no `Enum::`
    if declared.name == declared.owner:
        return None  # a constructor
    is_called = node.parent and node.parent.type == "function_declarator"
    if is_called and declared.sort is Sort.VALUE and not declared.is_local:
        return declared._replace(sort=Sort.FUNCTION)
    return declared


RULES = NameRules(
    family="c",
    imports=_imports,
    locate=_locate,
    # A macro that only lists a test has no body. `GTEST_` and the like only name a library.
    test_case=r"^[ \t]*((\w+_)?(TEST|SCENARIO)\w*|[A-Z]+TEST(_[A-Z])?)"
    r"\s*\((\"[^\n]*\"|[^()\"]|\([^()]*\)){0,400}+\)\s*\{|"
    r"^(static )?(void|int)\s+(test_?\w+|main)\s*\(",
    declares=places(Sort.FUNCTION, "function_definition.declarator")
    | places(
        Sort.TYPE,
        "struct_specifier.name class_specifier.name union_specifier.name enum_specifier.name "
        "type_definition.declarator alias_declaration.name",
    )
    | places(Sort.CASE, "enumerator.name")
    | places(
        Sort.VALUE,
        "declaration.declarator field_declaration.declarator parameter_declaration.declarator "
        "optional_parameter_declaration.declarator variadic_parameter_declaration.declarator "
        "for_range_loop.declarator preproc_def.name preproc_function_def.name using_declaration.* "
        "type_parameter_declaration.* optional_type_parameter_declaration.name "
        "variadic_type_parameter_declaration.* lambda_capture_initializer.left",
    ),
    patterns=kinds(
        "init_declarator pointer_declarator reference_declarator array_declarator "
        "function_declarator parenthesized_declarator structured_binding_declarator "
        "variadic_declarator attributed_declarator qualified_identifier"
    ),
    scopes=kinds("lambda_expression"),
    types=kinds("struct_specifier class_specifier union_specifier enum_specifier"),
    accesses=kinds("field_expression qualified_identifier"),
    calls=kinds("call_expression new_expression"),
    parameters=kinds("parameter_list"),
    wrappers=kinds(
        "parenthesized_expression pointer_expression template_type template_function "
        "template_method type_descriptor"
    ),
    not_uses=kinds(
        "preproc_ifdef.name preproc_defined.* preproc_if.condition preproc_params.* "
        "destructor_name.* function_declarator.declarator namespace_definition.name"
    ),
    macros=kinds("preproc_arg"),
    bases=_bases,
    refine=_refine,
    implicit_self=True,
    has_overloads=True,
    marks_overrides=True,
    is_global=True,
    asynchronous="(?!)",
    nothing="NULL|nullptr",
)
