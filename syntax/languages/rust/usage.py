"""How Rust declares, imports and uses names."""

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
    folder_of,
    places,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    pass

_USE = re.compile(r"use(?<!\wuse)\s+([\w\s:{},*#]++);")
_MOD = re.compile(r"mod(?<!\wmod)\s+(\w+)\s*;")
_ROOT_FILES = ("lib.rs", "main.rs", "mod.rs")


def _imports(code: str) -> Iterator[Import]:
    for found in _MOD.finditer(code):
        yield Import(f"self::{found[1]}", "", found[1], *found.span(), is_passed_on=True)
    for found in _USE.finditer(code):
        around = [""]  # the path before each brace that is open
        for item, mark in re.findall(r"([^{},]*)([{},]|$)", found[1]):
            path, _, alias = (around[-1] + " ".join(item.split())).partition(" as ")
            if mark == "{":
                around.append(path)
            elif item.strip():
                module, _, name = path.removesuffix("::self").rpartition("::")
                alias = "" if name == EVERY_NAME else alias or name
                yield Import(module or name, name if module else "", alias, *found.span(), True)
            if mark == "}" and len(around) > 1:
                around.pop()


def _locate(importer: str, module: str, files: Files) -> list[str]:
    """Each module is taken to lie where its name says. Its children lie in its *folder*."""
    first, *rest = module.split("::")
    is_root = importer.rpartition("/")[2] in _ROOT_FILES
    folder = folder_of(importer) if is_root else importer.removesuffix(".rs")
    if first == "crate":
        while folder and not any(f"{folder}/{root}" in files for root in _ROOT_FILES[:2]):
            folder = folder_of(folder)
    elif first == "super" or _files_of(f"{folder}/{first}", files):
        rest = [first, *rest]
    elif first != "self":
        if (crate := _crate_named(first, files)) is None:
            return []
        folder = posixpath.join(crate, "src")
    for part in rest:
        folder = folder_of(folder) if part == "super" else f"{folder}/{part}"
    return _files_of(folder, files)


def _files_of(folder: str, files: Files) -> list[str]:
    paths = (f"{folder}.rs", *(f"{folder}/{root}" for root in _ROOT_FILES))
    return [path for path in paths if path in files]


def _crate_named(name: str, files: Files) -> str | None:
    for path in files.named("Cargo.toml"):
        package = files.read(path).decode(errors="replace").partition("[package]")[2]
        found = re.search(r'^name\s*=\s*"([^"]+)"', package, re.MULTILINE)
        if found and found[1].replace("-", "_") == name:
            return folder_of(path)
    return None


def _refine(declared: Declaration) -> Declaration | None:
    is_pattern = not declared.holder.type.endswith(("_item", "_variant", "type_parameter"))
    if is_pattern and declared.name[0].isupper():
        return None  # such as `None`
    return declared


RULES = NameRules(
    family="rust",
    imports=_imports,
    locate=_locate,
    test_case=r"#\[(\w+::)?\w*test(_case)?\b|^(?!cfg_)\w*test\w*!\s*[({]",
    declares=places(Sort.FUNCTION, "function_item.name function_signature_item.name")
    | places(
        Sort.TYPE,
        "struct_item.name enum_item.name union_item.name trait_item.name type_item.name",
    )
    | places(Sort.CASE, "enum_variant.name")
    | places(
        Sort.VALUE,
        "const_item.name static_item.name mod_item.name macro_definition.name associated_type.name "
        "field_declaration.name let_declaration.pattern parameter.pattern let_condition.pattern "
        "for_expression.pattern match_arm.pattern closure_parameters.* type_parameter.name "
        "const_parameter.name extern_crate_declaration.*",
    ),
    patterns=kinds(
        "tuple_pattern tuple_struct_pattern struct_pattern field_pattern slice_pattern ref_pattern "
        "mut_pattern reference_pattern captured_pattern or_pattern match_pattern"
    ),
    scopes=kinds("closure_expression function_signature_item"),
    types=kinds("struct_item enum_item union_item trait_item type_item impl_item"),
    unnamed_types=kinds("enum_variant.body"),
    accesses=kinds("field_expression scoped_identifier scoped_type_identifier"),
    calls=kinds("call_expression"),
    parameters=kinds("parameters"),
    wrappers=kinds(
        "parenthesized_expression reference_expression reference_type generic_type "
        "generic_function struct_expression"
    ),
    not_uses=kinds(
        "label.* lifetime.* attribute.* macro_invocation.macro token_tree.* type_binding.name "
        "token_repetition.* token_tree_pattern.* field_pattern.name"
    ),
    macros=kinds("token_tree"),
    bases=lambda node: node.children_by_field_name("type") if node.type == "type_item" else (),
    refine=_refine,
    separator="::",
    base_word="",
    self_words=kinds("self Self"),
    adds_to_type=r"impl(?<!\wimpl)\b[^{;]*\bTYPE\b",
    calls_apart=kinds("field_expression"),
    builtins=r"_|drop|(size|align)_of(_val)?|std|core|alloc|[iuf]\d+|[iu]size|str|bool|char|Some|"
    r"None|Ok|Err|Option|Result|Box|Vec|String|Default|Clone|Copy|Send|Sync|Sized|Drop|Fn\w*|"
    r"(Try)?(From|Into)\w*|\w*Iterator|As(Ref|Mut)|To(Owned|String)|(Partial)?(Eq|Ord)|\w*Future|"
    "new_unchecked|default|clone|from|into|try_from|try_into|to_string|to_owned|eq|ne|cmp|fmt|hash",
    must_be_declared=r"[a-z]\w*",
    hides_names=r"\bimpl\b.*\bDeref\b|(^|\n)(?!macro_rules)[\w:]+!\s*[{(]",
    nothing="None",
)
