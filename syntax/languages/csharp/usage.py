"""How C# declares, imports and uses names."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from faultcast.syntax.languages.name_rules import (
    EVERY_NAME,
    Import,
    NameRules,
    Sort,
    children_of,
    places,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node

_USING = re.compile(r"\busing\s+(?:static\s+)?(?:(\w+)\s*=\s*)?([\w.]+)\s*;")
_NAMESPACE = r"^[ \t]*namespace\s+([\w.]+)"


def _imports(code: str) -> Iterator[Import]:
    for found in _USING.finditer(code):
        if found[1]:
            module, _, name = found[2].rpartition(".")
            yield Import(module or name, name, found[1], *found.span())
        else:
            yield Import(found[2], EVERY_NAME, "", *found.span())
    if own := re.search(_NAMESPACE, code, re.MULTILINE):  # the namespaces around it are in view
        parts = own[1].split(".")
        for length in range(1, len(parts)):
            yield Import(".".join(parts[:length]), EVERY_NAME, "", *own.span())


def _bases(node: "Node") -> Iterator["Node"]:
    for listed in children_of(node, "base_list") if node.type != "enum_declaration" else ():
        yield from listed.named_children


RULES = NameRules(
    family="csharp",
    imports=_imports,
    locate=lambda importer, module, files: [],  # a namespace is tied to no path
    test_case=r"[\[,]\s*(\w+\.)*(\w*Fact|\w*Theory|Test|\w*TestMethod|TestCase\w*)\s*[\](,]",
    declares=places(Sort.FUNCTION, "method_declaration.name local_function_statement.name")
    | places(
        Sort.TYPE,
        "class_declaration.name interface_declaration.name struct_declaration.name "
        "enum_declaration.name record_declaration.name record_struct_declaration.name",
    )
    | places(Sort.CASE, "enum_member_declaration.name")
    | places(
        Sort.VALUE,
        "variable_declarator.name variable_declarator.first parameter.name parameter_list.name "
        "property_declaration.name event_declaration.name delegate_declaration.name "
        "foreach_statement.left catch_declaration.name declaration_pattern.name var_pattern.name "
        "recursive_pattern.name recursive_pattern.other list_pattern.* tuple_pattern.* "
        "declaration_expression.name parenthesized_variable_designation.* type_parameter.name "
        "lambda_expression.parameters from_clause.name let_clause.* join_clause.* "
        "join_into_clause.* query_expression.* bracketed_parameter_list.name",
    ),
    scopes=kinds("lambda_expression anonymous_method_expression conversion_operator_declaration"),
    types=kinds(
        "class_declaration interface_declaration struct_declaration enum_declaration "
        "record_declaration record_struct_declaration"
    ),
    accesses=kinds("member_access_expression qualified_name"),
    calls=kinds("invocation_expression object_creation_expression"),
    parameters=kinds("parameter_list"),
    wrappers=kinds("parenthesized_expression generic_name nullable_type"),
    not_uses=kinds(
        "constructor_declaration.name destructor_declaration.name argument.name tuple_element.name "
        "member_binding_expression.* labeled_statement.* goto_statement.* subpattern.first "
        "attribute_argument.* anonymous_object_creation_expression.* with_initializer.first "
        "initializer_expression.*/assignment_expression.left name_equals.* name_colon.* "
        "preproc_if.condition preproc_elif.condition alias_qualified_name.* "
        "attribute_argument.*/assignment_expression.left"
    ),
    constructors=kinds("constructor_declaration"),
    bases=_bases,
    separator=".",
    package=_NAMESPACE,
    base_word="base",
    implicit_self=True,
    adds_to_type=r"\bpartial\s+\w+\s+TYPE\b",
    has_overloads=True,
    marks_overrides=True,
    is_global=True,
    builtins="var|_|value|field|args|nameof|dynamic|nint|nuint|global|notnull|unmanaged|await|"
    "ToString|Equals|ReferenceEquals|GetHashCode|GetType|MemberwiseClone|HasFlag|CompareTo",
    must_be_declared=r"[a-z_]\w*",
    hides_names=r"\bpartial\b|\busing static\b",
    private=r"\bprivate\b(?! protected)",
    keyword_argument=r"(\w+)\s*:(?!:)",
)
