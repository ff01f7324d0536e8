"""How Python declares, imports and uses names."""

import builtins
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
    ending_with,
    folder_of,
    nearest,
    places,
    renamed_items,
    word_of,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT = re.compile(
    r"(?:^|[:;])[ \t]*+(?:from[ \t]+([\w.]+)[ \t\\\r\n]+)?import\b[ \t]*+"
    r"(\([^()]*+\)|(?:\\\r?\n|[^\n;])++)",
    re.MULTILINE,
)
_OTHER_BUILTINS = (
    r"__\w+__|_|\w+Error|reveal_type|"
    "unicode|basestring|long|xrange|unichr|raw_input|cmp|reduce|file|execfile|reload|buffer|intern"
)


def _imports(code: str) -> Iterator[Import]:
    for found in _IMPORT.finditer(code):
        for name, alias in renamed_items(re.sub(r"[()\\]", " ", found[2])):
            if found[1]:
                alias = "" if name == EVERY_NAME else alias
                yield Import(found[1], name, alias, *found.span(), is_passed_on=True)
            elif name == alias and "." in name:  # `import a.b` declares only `a`
                top = name.partition(".")[0]
                yield Import(top, "", top, *found.span(), is_passed_on=True)
                yield Import(name, "", "", *found.span())
            else:
                yield Import(name, "", alias, *found.span(), is_passed_on=True)


def _locate(importer: str, module: str, files: Files) -> list[str]:
    name = module.lstrip(".")
    parts = name.split(".") if name else []
    if dots := len(module) - len(name):
        stem = "/".join([*importer.split("/")[:-dots], *parts])
        return [path for path in (f"{stem}/__init__.py", f"{stem}.py") if path in files][:1]
    found = []
    for ending in ("/".join(parts) + "/__init__.py", "/".join(parts) + ".py"):
        for path in ending_with(files, ending):
            root = path.removesuffix(ending)
            # A loose file is found only from its own folder, or from a root of the project.
            is_reached = "/" in ending or root in ("", "src/", f"{folder_of(importer)}/")
            if is_reached and path != importer and f"{root}__init__.py" not in files:
                found.append(path)
    return nearest(found, importer)


def _bases(node: "Node") -> Iterator["Node"]:
    listed = node.child_by_field_name("superclasses")
    for base in listed.named_children if listed else ():
        if not re.match(r"(\w+\.)?(object|ABC|Generic)\b", word_of(base)):
            yield base


def _refine(declared: Declaration) -> Declaration | None:
    if declared.holder.type == "global_statement":
        return declared._replace(scope=None, is_local=False)
    parent = declared.node.parent
    if parent and parent.type == "dotted_name" and parent.named_child_count > 1:
        return None  # `case State.OPEN` compares, where `case state` declares
    bases = declared.scope and declared.scope.child_by_field_name("superclasses")
    is_plain = declared.sort is Sort.VALUE and not declared.name.startswith("_")
    if is_plain and re.search(r"Enum\b", word_of(bases)):
        return declared._replace(sort=Sort.CASE)
    return declared


RULES = NameRules(
    family="python",
    imports=_imports,
    locate=_locate,
    test_case=r"^[ \t]*(async )?def test|^class Test\w*\(\w",
    declares=places(Sort.FUNCTION, "function_definition.name")
    | places(Sort.TYPE, "class_definition.name")
    | places(
        Sort.VALUE,
        "assignment.left for_statement.left for_in_clause.left as_pattern.alias as_pattern.other "
        "named_expression.name parameters.* lambda_parameters.* typed_parameter.first "
        "typed_parameter.other "
        "default_parameter.name typed_default_parameter.name global_statement.* splat_pattern.* "
        "case_pattern.* keyword_pattern.other type_alias_statement.left "
        "function_definition.type_parameters class_definition.type_parameters",
    ),
    patterns=kinds(
        "pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern "
        "as_pattern_target tuple list dotted_name type type_parameter constrained_type splat_type"
    ),
    scopes=kinds("lambda"),
    types=kinds("class_definition"),
    accesses=kinds("attribute dotted_name member_type"),
    calls=kinds("call"),
    parameters=kinds("parameters"),
    wrappers=kinds("parenthesized_expression type generic_type"),
    not_uses=kinds("keyword_argument.name keyword_pattern.first"),
    constructors=kinds("__init__"),
    adds_member=kinds("assignment.left for_statement.left as_pattern.alias"),
    bases=_bases,
    refine=_refine,
    separator=".",
    base_word="super()",
    self_words=kinds("self cls"),
    builtins="|".join([*dir(builtins), "exit|quit|help|copyright", _OTHER_BUILTINS]),
    must_be_declared=r"\w+",
    members_must_be_declared=r"(?!_\w*__)\w+",
    hides_names=r"def __getattr(ibute)?__|\b(globals|vars)\(\)|sys\.modules|\bexec\b|"
    r"setattr\((self|cls)\b|self\.__dict__",
    spread_argument=r"\*",
    keyword_argument=r"(\w+)\s*=(?!=)",
    nothing="None",
)
