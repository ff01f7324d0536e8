"""How Kotlin declares, imports and uses names."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from faultcast.syntax.languages.java.usage import RULES as JAVA
from faultcast.syntax.languages.name_rules import (
    Declaration,
    NameRules,
    Sort,
    children_of,
    places,
    word_of,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node


def _bases(node: "Node") -> Iterator["Node"]:
    for listed in children_of(node, "delegation_specifiers"):
        yield from listed.named_children


def _refine(declared: Declaration) -> Declaration | None:
    holder = declared.holder
    if holder.type == "variable_declaration" and holder.parent:
        holder = holder.parent if holder.parent.type == "property_declaration" else holder
    if holder.type in ("function_declaration", "property_declaration") and not declared.is_local:
        receivers = children_of(holder, "user_type", "nullable_type")
        if receivers and receivers[0].start_byte < declared.node.start_byte:
            owner = re.sub(r"[<?].*", "", word_of(receivers[0]), flags=re.DOTALL)
            return declared._replace(holder=holder, owner=declared.owner or owner)
    return declared._replace(holder=holder)


RULES = NameRules(
    family=JAVA.family,
    imports=JAVA.imports,
    locate=JAVA.locate,
    test_case=rf"{JAVA.test_case}|@\[(\w+ )*Test\b|:\s*\w*Spe[ck]\(|^class \w+Tests? *:",
    declares=places(Sort.FUNCTION, "function_declaration.name")
    | places(
        Sort.TYPE,
        "class_declaration.name object_declaration.name companion_object.name type_alias.type "
        "type_alias.first",
    )
    | places(Sort.CASE, "enum_entry.first")
    | places(
        Sort.VALUE,
        "variable_declaration.first parameter.first class_parameter.first catch_block.first "
        "setter.first type_parameter.first",
    ),
    scopes=kinds("anonymous_function"),
    types=kinds("class_declaration object_declaration type_alias"),
    unnamed_types=kinds("object_literal.* enum_entry.other lambda_literal.*"),
    accesses=kinds("navigation_expression user_type callable_reference"),
    calls=kinds("call_expression"),
    parameters=kinds("function_value_parameters class_parameters"),
    wrappers=kinds(
        "parenthesized_expression nullable_type unary_expression delegation_specifier "
        "constructor_invocation explicit_delegation"
    ),
    not_uses=kinds("return_expression.label qualified_identifier.* this_expression.* label.*"),
    constructors=kinds("primary_constructor secondary_constructor"),
    bases=_bases,
    refine=_refine,
    separator=".",
    package=JAVA.package,
    implicit_self=True,
    adds_to_type=r"(fun|va[lr])(?<!\w...)\b.*\bTYPE\b\S*\.",
    has_extensions=True,
    has_overloads=True,
    marks_overrides=True,
    builtins=rf"{JAVA.builtins}|it|field|copy|entries|component\d|Companion|let|also|apply|run|use",
    prelude=r"kotlin(\.(annotation|collections|comparisons|io|ranges|sequences|text|jvm))?|java\.lang",
    private=r"\bprivate\b",
    spread_argument=r"\*",
    keyword_argument=r"(\w+)\s*=(?!=)",
    waits_unmarked=True,
    asynchronous=r"\bsuspend\b",
)
