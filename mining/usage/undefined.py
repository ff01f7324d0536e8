"""Names that a changed file uses although nothing defines them."""

import re
from collections.abc import Iterator
from itertools import islice

from faultcast.mining.usage.change import ChangedCode, FilePair, Leftover, Spot
from faultcast.mining.usage.limits import MAX_NAMES, MAX_USES
from faultcast.mining.usage.lookup import Lookup
from faultcast.mining.usage.meanings import Declared, Module
from faultcast.syntax.languages.name_rules import EVERY_NAME, NEVER, Sort, word_of
from faultcast.syntax.names.file_names import WORD, FileNames, Use
from faultcast.syntax.names.places import ancestors
from faultcast.syntax.structure.functions import first_line

_MAX_UNKNOWN = 3  # with more such names in one file, they come from somewhere out of sight


def undefined_names(change: ChangedCode, changed: FilePair) -> Iterator[Leftover]:
    """Looks at the names that the change writes, and at those that lost a declaration."""
    new = changed.new
    if not changed.edit.patch.blob or not new.source.is_parsed_whole:
        return
    lost = {} if _is_script(new) else _lost_names(changed)
    for name, old_line in lost.items():
        uses = [use for use in new.uses(name)[:MAX_USES] if _is_unknown(change.after, new, use)]
        if spots := _confirmed(change, changed, uses):
            yield Leftover("removed", (name,), Spot(new, changed.line_now(old_line)), spots)
    added = (name for name in changed.new_words if name not in changed.old_words)
    unknown = [
        uses
        for name in islice(added, 4 * MAX_NAMES)
        if name not in lost and (uses := _unknown_new_uses(change, changed, name))
    ]
    if 0 < len(unknown) <= _MAX_UNKNOWN and not _takes_unseen_names(change, changed.old):
        for spots, name in ((_confirmed(change, changed, uses), uses[0].name) for uses in unknown):
            yield from [Leftover("undefined", (name,), spots[0], spots)] if spots else []
    yield from _undefined_imports(change, changed)


def _unknown_new_uses(change: ChangedCode, changed: FilePair, name: str) -> list[Use]:
    new, written = changed.new, set(changed.new_lines)
    uses = [use for use in new.uses(name) if use.line in written][:MAX_USES]
    members = [] if changed.old.mentions(name) else [use for use in uses if use.qualifier]
    return [use for use in uses if _is_undefined(change.after, new, use)] + [
        use for use in members if _is_unknown_member(change, new, use)
    ]


def _takes_unseen_names(change: ChangedCode, old: FileNames) -> bool:
    """Whether the file already used names that nothing defines, as a build step may add them."""
    names = islice(dict.fromkeys(WORD.findall(old.code)), 4 * MAX_NAMES)
    uses = (use for name in names for use in old.uses(name)[:1])
    return any(_is_undefined(change.before, old, use) for use in uses)


def _confirmed(change: ChangedCode, changed: FilePair, uses: list[Use]) -> list[Spot]:
    is_confirmed = (
        uses
        and not _was_so_before(change, changed.old, uses[0].name)
        and _no_file_explains(change, changed.new, uses[0])
    )
    return [Spot(changed.new, use.line) for use in uses] if is_confirmed else []


def _lost_names(changed: FilePair) -> dict[str, int]:
    """Imports and local names that the removed lines declared, each with its old line."""
    old, new, lines = changed.old, changed.new, set(changed.old_lines)
    lost = {}
    for word in changed.old_words:
        for declared in old.declarations(word) if new.mentions(word) else ():
            if declared.is_local and first_line(declared.node) in lines:
                lost[word] = first_line(declared.node)
    kept = {each.alias or each.module for each in new.imports}
    for imported in old.imports:
        is_replaced = imported.alias in kept or imported.module in kept
        needs_none = (
            re.fullmatch(old.rules.prelude, imported.module) or imported.module == new.package
        )
        is_crate = new.rules.separator == "::" and imported.module == imported.alias
        if imported.alias and imported.module and not (is_replaced or needs_none or is_crate):
            lost[imported.alias] = old.line_of(imported)
    return lost


def _is_unknown(lookup: Lookup, file: FileNames, use: Use) -> bool:
    """Whether a name with no qualifier leads to nothing."""
    rules = file.rules
    is_built_in = re.fullmatch(rules.builtins, use.name) or use.name in rules.self_words
    return not (use.qualifier or is_built_in or lookup.of_use(file, use))


def _is_undefined(lookup: Lookup, file: FileNames, use: Use) -> bool:
    """Whether it also is a kind of name that the language cannot take from elsewhere."""
    if not re.fullmatch(file.rules.must_be_declared, use.name) or _is_script(file):
        return False
    return not _may_start_a_path(file, use) and _is_unknown(lookup, file, use)


def _is_script(file: FileNames) -> bool:
    """JavaScript that is no module shares its names with other scripts."""
    return bool(file.rules.exporter) and not file.imports and not file.mentions("export")


def _may_start_a_path(file: FileNames, use: Use) -> bool:
    """As `java` in `java.util.List`, or `serde` in `serde::Error`."""
    outer = use.node
    for node in ancestors(use.node):
        if node.type not in file.rules.accesses or node.type in file.rules.calls:
            break
        outer = node
    rest = word_of(outer).removeprefix(use.name)
    if file.rules.package_is_folder:  # a package need not be named like its folder
        unused = (
            each.alias not in ("", "_") and not file.uses(each.alias) for each in file.imports
        )
        return outer != use.node and any(unused)
    is_qualified = file.rules.package != NEVER and re.match(r"(\.[a-z]\w*)+\.[A-Z]|\.[A-Z]", rest)
    return use.name.islower() and bool(rest.startswith("::") or is_qualified)


def _is_unknown_member(change: ChangedCode, file: FileNames, use: Use) -> bool:
    assert use.qualifier
    rules = file.rules
    if re.fullmatch(rules.builtins, use.name) and rules.implicit_self:
        return False
    if use.name.startswith("__") or rules.members_must_be_declared == NEVER:
        return False
    owners = change.after.types_of(file, use.qualifier)

    def is_closed(owner: object) -> bool:
        if isinstance(owner, Module):
            return bool(owner.paths)
        is_type = isinstance(owner, Declared) and owner.declaration.sort is Sort.TYPE
        return is_type and bool(re.fullmatch(rules.members_must_be_declared, use.name))

    return bool(owners) and all(map(is_closed, owners)) and not change.after.of_use(file, use)


def _was_so_before(change: ChangedCode, old: FileNames, name: str) -> bool:
    """Then the name comes from somewhere that the code does not show."""
    bare = (use for use in old.uses(name)[:MAX_USES] if not use.qualifier)
    return any(not change.before.of_use(old, use) for use in bare)


def _no_file_explains(change: ChangedCode, file: FileNames, use: Use) -> bool:
    """The last test, and the only one that searches the repository."""
    name = use.name
    change.search([name])
    if change.after.of_use(file, use):
        return False
    is_quoted_or_set = re.compile(
        rf"[\"']{re.escape(name)}[\"']|\.{re.escape(name)}\s*(:.*)?=(?!=)"
    )
    for other in change.users(name, file):
        if use.qualifier:
            explains: object = other.declarations(name) or is_quoted_or_set.search(other.code)
        elif other is file:
            explains = re.search(
                rf"typeof\s+{re.escape(name)}\b|global.*\b{re.escape(name)}\b",
                other.source.text.decode(errors="replace"),
            )
        else:
            is_shared = other.rules.is_global or other.path.endswith(".d.ts") or _is_script(other)
            explains = _was_so_before(change, other, name) or (
                is_shared and any(not each.is_local for each in other.declarations(name))
            )
        if explains or other.is_unclear(name):
            return False
    return True


def _undefined_imports(change: ChangedCode, changed: FilePair) -> Iterator[Leftover]:
    """A new import of a name from one of the repository's files, which lacks it."""
    old, new = changed.old, changed.new
    if new.rules.package != NEVER:
        return  # any file, even a generated one, may add to a package
    known = {(each.module, each.name) for each in old.imports}
    for imported in new.imports:
        name = imported.name
        if name in ("", "default", EVERY_NAME) or (imported.module, name) in known:
            continue
        if not imported.module or new.declarations(name) or change.after.of_import(new, imported):
            continue
        if f"{name}!" in new.code:  # Rust exports a macro from the crate's root, wherever it stands
            continue
        tree = change.after.snapshot.tree
        [path, *_] = new.rules.locate(new.path, imported.module, tree) or [""]
        is_built = any(
            each.rpartition("/")[2].startswith(f"{name}.")
            for each in tree.in_folder(path.rpartition("/")[0])
        )
        home = change.after.snapshot.file(path)
        is_visible = home and change.after.snapshot.can_see(new, home)
        if home and is_visible and not is_built and not home.mentions(name):
            spot = Spot(new, new.line_of(imported))
            yield Leftover("undefined import", (name, path), spot, [spot])
