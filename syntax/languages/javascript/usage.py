"""How JavaScript and TypeScript declare, import and use names."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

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
    renamed_items,
)
from faultcast.syntax.languages.vocabulary import kinds

if TYPE_CHECKING:
    from tree_sitter import Node

_MODULE = r"""["']([^"'\n]++)["']"""
# A pattern that starts with its letters is searched quickly, so the look back comes second.
_FROM = re.compile(
    r"(import|export)(?<!\w{7})\s+(?:type\s+(?!from\b))?(?:([\w$]+)\s*,?\s*)?"
    rf"(?:\{{([^{{}}]*+)\}}|(\*)(?:\s*as\s+([\w$]+))?)?\s*(?:from\s*{_MODULE})?"
)
_REQUIRED = re.compile(
    r"(?:\b(?:const|let|var|import)\s+(?:([\w$]+)|\{([\w$\s,:]*+)\})\s*=\s*)?"
    rf"\b(?:require\s*\(|import\s*\(?)\s*{_MODULE}\s*\)?(\s*[.(])?"
)
_BARE_IMPORT = re.compile(r"""import\s*["'(]""")
_DEFAULT = re.compile(
    r"export(?<!\w{7})\s+default\s+(?:(?:async|abstract|function|class)\b[\s*]*)*([\w$]*)"
)
_ASSIGNED = re.compile(r"\bexports\.([\w$]+)\s*=|\bmodule\.exports\s*=\s*\{(.*)", re.DOTALL)
_EXTENSIONS = ("ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts")
_GLOBALS = (
    r"undefined|arguments|globalThis|global|window|self|top|parent|document|navigator|location|"
    r"history|screen|console|process|require|module|exports|define|eval|(un)?escape|fetch|crypto|"
    r"performance|caches|indexedDB|customElements|\w+Storage|alert|confirm|prompt|atob|btoa|"
    r"(set|clear)(Timeout|Interval|Immediate)|(request|cancel)(AnimationFrame|IdleCallback)|"
    r"queueMicrotask|structuredClone|reportError|importScripts|postMessage|matchMedia|chrome|"
    r"(add|remove)EventListener|getComputedStyle|getSelection|devicePixelRatio|inner(Width|Height)|"
    r"parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|bigint|intrinsic|__\w+|"
    r"Promise|Symbol|Proxy|Reflect|(Weak)?(Map|Set)|Buffer|URL\w*|Request\w*|Response\w*|Headers\w*|"
    r"Body\w*|Blob|File|FormData|Abort\w+|Text(En|De)coder|\w*Stream|\w*Event\w*|\w*Error|\w*Array|"
    r"\w*Element|\w*Observer|\w*Worker|\w*Iterator|\w*Iterable|Web\w+|Crypto\w*|Message\w+|DOM\w+|"
    r"Node|Text|Range|Document|Window|Image|Record|Omit|Pick|Partial|Awaited|NoInfer|JSX|React"
)


def _imports(code: str) -> Iterator[Import]:
    for found in _FROM.finditer(code):
        verb, default, listed, star, whole, module = found.groups()
        if not module and (verb == "import" or listed is None or default):
            continue
        items = list(renamed_items(re.sub(r"\btype\s+(?=[\w$])(?!as\b)", "", listed or "")))
        items += [("default", default)] if default else []
        items += [("", whole) if whole else (EVERY_NAME, "")] if star else []
        span = found.span() if module else (0, 0)
        for name, alias in items:
            yield Import(module or "", name, alias, *span, is_passed_on=verb == "export")
    for found in _REQUIRED.finditer(code) if "require" in code or _BARE_IMPORT.search(code) else ():
        whole, listed, module, goes_on = found.groups()
        items = [("", whole)] if whole else list(renamed_items(listed or "", r"\s*:\s*"))
        if goes_on or not items:
            yield Import(module, "", "")
        else:
            yield from (Import(module, name, alias, *found.span()) for name, alias in items)
    for found in _DEFAULT.finditer(code):
        yield Import("", found[1] or "default", "default", is_passed_on=True)
    for found in _ASSIGNED.finditer(code) if "exports" in code else ():
        for name in {found[1]} if found[1] else set(re.findall(r"[\w$]+", found[2])):
            yield Import("", name, name, is_passed_on=True)


class _Settings(NamedTuple):
    """What a `tsconfig.json` says about the names of modules."""

    root: str
    aliases: list[tuple[str, str, str]]  # each name, its star if it has one, and its target
    has_base_url: bool


def _locate(importer: str, module: str, files: Files) -> list[str]:
    stems = (
        [posixpath.join(folder_of(importer), module)]
        if module.startswith(".")
        else [*_by_alias(importer, module, files), *_in_workspace(module, files)]
    )
    for stem in map(posixpath.normpath, stems):
        bare = re.sub(r"\.[cm]?jsx?$", "", stem)  # TypeScript imports `a.ts` as `a.js`
        index = posixpath.normpath(f"{stem}/index")
        for path in (stem, *(f"{start}.{end}" for start in (bare, index) for end in _EXTENSIONS)):
            if path in files:
                return [path]
    return []


def _by_alias(importer: str, module: str, files: Files) -> Iterator[str]:
    """By the `paths` and `baseUrl` of the TypeScript settings above the importer."""
    for root, aliases, has_base_url in _settings_above(folder_of(importer), files):
        for alias, star, target in aliases:
            if module == alias or (star and module.startswith(alias)):
                yield posixpath.join(root, target.replace("*", module.removeprefix(alias)))
        if has_base_url:
            yield posixpath.join(root, module)


@lru_cache(maxsize=1)  # every import of a folder's files asks
def _settings_above(folder: str, files: Files) -> list[_Settings]:
    found = []
    for name in ("tsconfig.json", "tsconfig.base.json", "jsconfig.json"):
        paths = (p for p in files.named(name) if f"{folder}/".startswith(p.removesuffix(name)))
        for path in sorted(paths, key=len, reverse=True):
            found.append(_read_settings(path, files.read(path)))
    return found


@lru_cache(maxsize=64)
def _read_settings(path: str, content: bytes) -> _Settings:
    text = content.decode(errors="replace")
    base_url = re.search(r'"baseUrl"\s*:\s*"([^"]*)"', text)
    root = posixpath.join(folder_of(path), base_url[1] if base_url else "")
    aliases = re.findall(r'"([^"*]+)(\*?)"\s*:\s*\[\s*"([^"]+)"', text.partition('"paths"')[2])
    return _Settings(root, aliases, bool(base_url))


def _in_workspace(module: str, files: Files) -> Iterator[str]:
    """In the package of that name. Its manifest names built files, so the sources are guessed."""
    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    package, rest = "/".join(parts[:length]), "/".join(parts[length:])
    for folder, entries in _packages(files).get(package, ()):
        for stem in (*(() if rest else entries), f"src/{rest}", rest, f"lib/{rest}"):
            yield posixpath.join(folder, stem)


@lru_cache(maxsize=2)  # a change has two commits
def _packages(files: Files) -> dict[str, list[tuple[str, list[str]]]]:
    """By name, each package's folder and the files that its manifest offers."""
    packages: dict[str, list[tuple[str, list[str]]]] = {}
    for path in files.named("package.json"):
        text = files.read(path).decode(errors="replace")
        if name := re.search(r'"name"\s*:\s*"([^"]*)"', text):
            entries = re.findall(r'"(?:source|main)"\s*:\s*"([^"]*)"', text)
            packages.setdefault(name[1], []).append((folder_of(path), entries))
    return packages


def _bases(node: "Node") -> Iterator["Node"]:
    if node.type in ("type_alias_declaration", "interface_declaration"):
        yield node  # it only describes objects, which may have more members than it says
    for listed in children_of(node, "class_heritage", "extends_type_clause"):
        for base in listed.named_children:
            if base.type != "implements_clause":
                yield base.child_by_field_name("value") or base


def _refine(declared: Declaration) -> Declaration | None:
    holder = declared.holder
    around = holder.parent and holder.parent.parent
    if (
        around
        and around.type == "ambient_declaration"
        and "global" in (c.type for c in around.children)
    ):
        return None  # it only adds to what is declared elsewhere
    value = holder.child_by_field_name("value")
    if (
        value
        and value.type in ("arrow_function", "function_expression")
        and declared.node.parent == holder
    ):
        is_typed_apart = holder.child_by_field_name("type") or "parameter" in holder.type
        return declared if is_typed_apart else declared._replace(sort=Sort.FUNCTION, holder=value)
    if holder.type == "method_definition" and {"get", "set"} & {c.type for c in holder.children}:
        return declared._replace(sort=Sort.VALUE)
    if (
        holder.type == "variable_declarator"
        and value
        and re.match(rb"require\([^()]+\)$", value.text or b"")
    ):
        return None  # it is an import
    return declared


RULES = NameRules(
    family="javascript",
    imports=_imports,
    locate=_locate,
    test_case=r"(?<![\w.'])((Deno|QUnit|t)\.)?(it|test|describe|suite|specify)(\.\w+)*"
    r"\s*(\(\s*[\"'`\[]|`)|"
    r"^[ \t]*(it|test|describe)(\.\w+)*\(|[tT]ester\.run\(",
    declares=places(
        Sort.FUNCTION,
        "function_declaration.name generator_function_declaration.name function_signature.name "
        "method_definition.name method_signature.name abstract_method_signature.name",
    )
    | places(
        Sort.TYPE,
        "class_declaration.name abstract_class_declaration.name interface_declaration.name "
        "enum_declaration.name type_alias_declaration.name internal_module.name module.name",
    )
    | places(Sort.CASE, "enum_body.name enum_assignment.name")
    | places(
        Sort.VALUE,
        "variable_declarator.name formal_parameters.* required_parameter.pattern "
        "optional_parameter.pattern required_parameter.name optional_parameter.name "
        "arrow_function.parameter catch_clause.parameter for_in_statement.left class.name "
        "function_expression.name generator_function.name public_field_definition.name "
        "field_definition.property property_signature.name type_parameter.name infer_type.first "
        "mapped_type_clause.name index_signature.name import_alias.first",
    ),
    patterns=kinds(
        "object_pattern array_pattern pair_pattern rest_pattern assignment_pattern "
        "object_assignment_pattern"
    ),
    scopes=kinds(
        "arrow_function function_expression generator_function generator_function_declaration "
        "function_signature method_signature abstract_method_signature class_static_block"
    ),
    types=kinds(
        "class_declaration abstract_class_declaration interface_declaration enum_declaration "
        "type_alias_declaration"
    ),
    unnamed_types=kinds("class.body object.* object_type.*"),
    accesses=kinds("member_expression nested_type_identifier nested_identifier"),
    calls=kinds("call_expression new_expression"),
    parameters=kinds("formal_parameters"),
    wrappers=kinds("parenthesized_expression non_null_expression type_annotation generic_type"),
    not_uses=kinds(
        "export_specifier.alias jsx_opening_element.name jsx_closing_element.name "
        "jsx_self_closing_element.name jsx_namespace_name.* type_predicate.name"
    ),
    constructors=kinds("constructor"),
    exporter="export_statement",
    adds_member=kinds("assignment_expression.left augmented_assignment_expression.left"),
    bases=_bases,
    refine=_refine,
    builtins=_GLOBALS,
    prelude=r"node:.*|crypto|url|util|buffer|process|timers|perf_hooks|stream/web|undici|"
    r"[^.].*(fetch|polyfill|types).*",
    must_be_declared=r"[a-z]\w*",
    members_must_be_declared=r"(?!(prototype|constructor|name|length|toString|hasOwnProperty)$)\w+",
    hides_names=r"module\.exports\s*=\s*[^\s{]|export\s*=|\(\s*(module\.)?exports\s*,|exports\[|"
    r"\.\.\.require|Object\.(assign|defineProperty|defineProperties)\(this|this\[|\.prototype\b",
    private=r"\bprivate\b",
    checks_argument_count=False,
    nothing="null|undefined",
)
