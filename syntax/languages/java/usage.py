"""How Java declares, imports and uses names."""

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
    nearest,
    places,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT = re.compile(
    r"import(?<!\wimport)[ \t]+(?:static\s+)?([\w.]+)\.(\w+|\*)(?:[ \t]+as[ \t]+(\w+))?"
)


def _imports(code: str) -> Iterator[Import]:
    for found in _IMPORT.finditer(code):
        module, name, alias = found.groups()
        yield Import(module, name, "" if name == EVERY_NAME else alias or name, *found.span())


def _locate(importer: str, module: str, files: Files) -> list[str]:
    """The file of a class. Packages are found by the name that each file declares."""
    stem = module.replace(".", "/")
    return nearest(
        [*ending_with(files, f"{stem}.java"), *ending_with(files, f"{stem}.kt")], importer
    )


def _bases(node: "Node") -> Iterator["Node"]:
    for clause in children_of(node, "superclass", "super_interfaces", "extends_interfaces"):
        for base in clause.named_children:
            yield from base.named_children if base.type == "type_list" else [base]


def _refine(declared: Declaration) -> Declaration | None:
    """Of the two names in a pattern such as `case Cart cart`, the first is a type's."""
    is_type = declared.holder.type == "type_pattern" and declared.node.type != "identifier"
    return None if is_type else declared


RULES = NameRules(
    refine=_refine,
    family="jvm",
    imports=_imports,
    locate=_locate,
    test_case=r"@(\w+\.)*(\w*Test|TestFactory|TestTemplate|Theory|Property)\b|"
    r"\bvoid\s+test\w*\s*\(\s*\)|^(public |final )*class \w+(Tests?|IT) extends",
    declares=places(
        Sort.FUNCTION, "method_declaration.name annotation_type_element_declaration.name"
    )
    | places(
        Sort.TYPE,
        "class_declaration.name interface_declaration.name enum_declaration.name "
        "record_declaration.name annotation_type_declaration.name",
    )
    | places(Sort.CASE, "enum_constant.name")
    | places(
        Sort.VALUE,
        "variable_declarator.name formal_parameter.name catch_formal_parameter.name resource.name "
        "enhanced_for_statement.name lambda_expression.parameters inferred_parameters.* "
        "instanceof_expression.name type_pattern.* record_pattern_component.other "
        "type_parameter.first",
    ),
    scopes=kinds("lambda_expression static_initializer"),
    types=kinds(
        "class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration"
    ),
    unnamed_types=kinds("object_creation_expression.other enum_constant.body"),
    accesses=kinds(
        "field_access method_invocation method_reference scoped_type_identifier scoped_identifier"
    ),
    calls=kinds("method_invocation object_creation_expression"),
    parameters=kinds("formal_parameters"),
    wrappers=kinds("parenthesized_expression generic_type"),
    not_uses=kinds(
        "constructor_declaration.name compact_constructor_declaration.name switch_label.* "
        "labeled_statement.* break_statement.* continue_statement.* element_value_pair.key "
        "package_declaration.* scoped_identifier.*"
    ),
    constructors=kinds("constructor_declaration"),
    bases=_bases,
    separator=".",
    package=r"^[ \t]*package\s+([\w.]+)",
    implicit_self=True,
    has_overloads=True,
    marks_overrides=True,
    calls_apart=kinds("method_invocation field_access"),
    builtins="var|_|toString|equals|hashCode|getClass|clone|finalize|wait|notify|notifyAll|name|"
    "ordinal|values|valueOf|compareTo|getDeclaringClass|annotationType|length|class|this|super",
    prelude=r"java\.lang",
    must_be_declared=r"[a-z]\w*|[A-Z]+_[A-Z_\d]+",
    members_must_be_declared=r"\w+",
    hides_names=r"import lombok\.|import static .*\*",
    private=r"\bprivate\b",
    asynchronous="(?!)",
)
