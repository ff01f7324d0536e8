"""Code that still uses a name or a file that the change removed, renamed or moved.

A use counts only if it led to the declaration before the change, and leads to nothing after it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from faultcast.mining.usage.change import (
    ChangedCode,
    FilePair,
    Leftover,
    Reference,
    Spot,
    references,
)
from faultcast.mining.usage.lookup import is_exported, is_top_level
from faultcast.mining.usage.meanings import (
    Meaning,
    Unknown,
    declared_in,
    is_found,
    surely_declared_in,
)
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
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.names.file_names import FileNames, Use
from faultcast.syntax.names.places import stands_for_a_type
from faultcast.syntax.names.results import header_of
from faultcast.syntax.structure.functions import first_line

_OVERRIDES = re.compile(r"\b(@?[Oo]verride|virtual|actual)\b")
_FOLDER_STEMS = ("__init__", "index", "mod")


class Removal(NamedTuple):
    changed: FilePair
    name: str
    line: int  # in the old file
    declaration: Declaration | None  # None where the file only passed the name on

    @property
    def is_private(self) -> bool:
        return bool(self.declaration and is_private(self.changed.old, self.declaration))


def is_private(file: FileNames, declared: Declaration) -> bool:
    holder = declared.holder
    while holder.type.startswith("variable_decl") and holder.parent:  # modifiers are further out
        holder = holder.parent
    before_name = header_of(holder).partition(declared.name)[0]
    return bool(re.search(file.rules.private, before_name)) and not file.hides_names


def removals(changed: FilePair) -> Iterator[Removal]:
    old, new = changed.old, changed.new
    if not changed.edit.patch.old_blob:
        return
    leaves_package = old.package != new.package or (
        old.rules.package_is_folder and folder_of(old.path) != folder_of(new.path)
    )
    lines = range(1, len(old.source.lines) + 1) if leaves_package else changed.old_lines
    gone: set[str] = set()
    for declared in old.declared_on(lines):
        stays = any(_is_same(old, declared, new, each) for each in new.declarations(declared.name))
        is_in_gone_type = declared.owner in gone or declared.owner == "?"
        if (leaves_package or not stays) and not is_in_gone_type:
            yield Removal(changed, declared.name, first_line(declared.node), declared)
            gone |= {declared.name} if declared.sort is Sort.TYPE else set()
    kept = {each.alias for each in new.imports if each.is_passed_on}
    for imported in old.imports:
        is_meant_for_others = old.rules.exporter or stem_of(old.path) in (*_FOLDER_STEMS, "lib")
        if imported.is_passed_on and is_meant_for_others and imported.alias not in {"", *kept}:
            yield Removal(changed, imported.alias, old.line_of(imported), None)


def still_used(change: ChangedCode, removal: Removal) -> Leftover | None:
    changed, name, declared = removal.changed, removal.name, removal.declaration
    if _may_have_moved(change, removal) or _has_a_stand_in(change, removal):
        return None
    users = change.users(name, changed.new, declared.owner if declared else "")
    spots = [
        reference.spot
        for file in ([changed.new] if removal.is_private else users)
        for reference in references(file, name)
        if _is_broken(change, removal, reference)
    ]
    if not spots:
        return None
    edit = Spot(changed.new, changed.line_now(removal.line))
    if successor := _successor(removal):
        edit = Spot(changed.new, first_line(successor.node))
        return Leftover("renamed", (name, successor.name), edit, spots)
    if not declared or any(
        is_top_level(changed.new, each) for each in changed.new.declarations(name)
    ):
        return Leftover("out of reach", (name, changed.old.path), edit, spots)
    if not changed.edit.patch.blob:
        return Leftover(
            "removed with file", (name, changed.old.path.rpartition("/")[2]), edit, spots
        )
    return Leftover("removed", (name,), edit, spots)


def moved_module_name(changed: FilePair) -> str | None:
    """The word by which imports name a file that is deleted or has a new path."""
    patch, rules = changed.edit.patch, changed.old.rules
    if not patch.old_blob or (patch.blob and patch.path == patch.old_path):
        return None
    if rules.package != NEVER and not rules.package_is_folder:
        return None  # such a file is imported by the names in it
    stem = stem_of(patch.old_path)
    is_folder = rules.package_is_folder or stem in _FOLDER_STEMS
    return folder_of(patch.old_path).rpartition("/")[2] if is_folder else stem


def still_imported(change: ChangedCode, changed: FilePair, word: str) -> Leftover | None:
    folder, _, name = changed.old.path.rpartition("/")
    beside = change.after.snapshot.tree.in_folder(folder)
    if any(path.rpartition("/")[2].startswith(f"{name}.") for path in beside):
        return None  # the build makes it from a template, such as `config.h.in`

    def leads_nowhere(file: FileNames, imported: Import) -> bool:
        old, locate = change.old_version(file), file.rules.locate
        if not old or all(each.module != imported.module for each in old.imports):
            return False
        return any(
            changed.old.path in locate(old.path, module, change.before.snapshot.tree)
            and not locate(file.path, module, change.after.snapshot.tree)
            and (module == imported.module or not change.after.of_import(file, imported))
            for module in {imported.module, submodule(file.path, imported.module, imported.name)}
        )

    spots = [
        Spot(file, file.line_of(imported))
        for file in change.users(word, changed.old)
        for imported in file.imports
        if word in f"{imported.module} {imported.name}" and leads_nowhere(file, imported)
    ]
    pattern = "file moved" if changed.edit.patch.blob else "file deleted"
    return Leftover(pattern, (changed.old.path,), Spot(changed.new, 1), spots) if spots else None


def _is_same(old: FileNames, declared: Declaration, new: FileNames, other: Declaration) -> bool:
    is_function = (each.sort is Sort.FUNCTION for each in (declared, other))
    return (
        not other.is_local
        and other.owner == declared.owner
        and (is_exported(new, other) or not is_exported(old, declared))
        and (not old.rules.calls_apart or len(set(is_function)) == 1)
    )


def _may_have_moved(change: ChangedCode, removal: Removal) -> bool:
    """To a base class, an extension, a header or another place that lookups may not reach."""
    name, declared, old = removal.name, removal.declaration, removal.changed.old
    if not declared:
        return False
    new = removal.changed.new
    seems_declared = re.search(rf"\b(va[lr]|fun|class|object) {re.escape(name)}\b", new.code)
    if seems_declared and not new.declarations(name):
        return True  # a grammar may misread a declaration, and give no error
    if declared.owner:
        if declared.scope and declared.scope.child_by_field_name("trait"):
            return True  # the trait may have a default
        return any(
            each.owner and each.owner not in {was.owner for was in other.old.declarations(name)}
            for other in change.files
            for each in other.new.declarations(name)
        ) or _is_set_from_outside(change, removal)
    return old.rules.is_global and any(
        file.is_unclear(name) or any(is_top_level(file, each) for each in file.declarations(name))
        for file in change.users(name, old)
    )


def _has_a_stand_in(change: ChangedCode, removal: Removal) -> bool:
    """Whether the compiler may find something else of that name, in a way that lookups miss."""
    name, declared, old = removal.name, removal.declaration, removal.changed.old
    if not declared or removal.is_private:
        return False
    if re.match(r"(System|javax?|kotlin)\b", old.package):
        return True  # the project filled a gap in the platform, which a library may now fill
    if old.package and any(
        each.owner == declared.owner and each.sort is declared.sort and not each.is_local
        for file in change.users(name, old)
        if file.package == old.package and file.path != old.path and not old.rules.package_is_folder
        for each in file.declarations(name)
    ):
        return True  # the removed one was a second declaration, as for another platform
    # In C++, a member or a namespace may take over from a function or a type.
    namespace = re.compile(rf"\bnamespace\s+{re.escape(name)}\b")
    return old.rules.is_global and any(
        namespace.search(file.code)
        or any(each.sort is declared.sort and not each.is_local for each in file.declarations(name))
        for file in change.users(name, old)
    )


def _is_set_from_outside(change: ChangedCode, removal: Removal) -> bool:
    """In Python and JavaScript, any assignment gives an object a member."""
    name, old = removal.name, removal.changed.old
    assigned = re.compile(
        rf"(?<!self)(?<!this)\.{re.escape(name)}\s*=(?!=)|[\"']{re.escape(name)}[\"']"
    )
    return bool(old.rules.adds_member) and any(
        assigned.search(file.code)
        for file in change.users(name, old)
        if not change.scope.skip_reason(file.path)
    )


def _is_broken(change: ChangedCode, removal: Removal, reference: Reference) -> bool:
    file, at = reference
    is_bare = isinstance(at, Use) and not at.qualifier
    has_builtin_members = file.rules.implicit_self or file.rules.adds_to_type != NEVER
    if (is_bare or has_builtin_members) and re.fullmatch(file.rules.builtins, removal.name):
        return False
    if isinstance(at, Use) and is_bare and _may_name_a_type(removal, at):
        return False
    now = reference.meaning(change.after)
    if is_found(now) or not (old := change.old_version(file)):
        return False
    if now and not _nothing_unseen_takes_over(removal, old, file):
        return False
    same = (each for each in references(old, removal.name) if each.text == reference.text)
    return any(_led_to(change, removal, each, each.meaning(change.before)) for each in same)


def _may_name_a_type(removal: Removal, use: Use) -> bool:
    """A member may be named like a type, as in C#'s `Color Color { get; }`. That type stays."""
    declared = removal.declaration
    if not (declared and declared.owner) or declared.sort is Sort.TYPE:
        return False
    if "delegate" in declared.holder.type:
        return False  # it declares a type
    if stands_for_a_type(use.node):
        return True
    line = removal.changed.old.source.lines[removal.line - 1].decode(errors="replace")
    has_its_name = re.search(rf"\b{re.escape(use.name)}\??\s+{re.escape(use.name)}\b", line)
    before_a_dot = word_of(use.node.next_sibling) == "."
    return bool(has_its_name) and before_a_dot


def _led_to(
    change: ChangedCode, removal: Removal, reference: Reference, meanings: list[Meaning]
) -> bool:
    if removal.declaration:
        return any(each.declaration == removal.declaration for each in surely_declared_in(meanings))
    passed_on = [each for each in removal.changed.old.imports if each.alias == removal.name]
    theirs = [
        found for each in passed_on for found in change.before.of_import(removal.changed.old, each)
    ]
    homes = (change.after.snapshot.file(each.file.path) for each in declared_in(theirs))
    if not all(home and home.mentions(removal.name) for home in homes):
        return False  # the declaration is gone too, and that is told
    is_followed = any(each in theirs for each in meanings if not isinstance(each, Unknown))
    return is_followed and reference.file is not removal.changed.old


def _nothing_unseen_takes_over(removal: Removal, old_user: FileNames, user: FileNames) -> bool:
    """A library's base class or a `*` import might declare the name, but nothing suggests so."""
    old, new, declared = removal.changed.old, removal.changed.new, removal.declaration

    def wildcards(file: FileNames) -> set[str]:
        return {each.module for each in file.imports if each.name == EVERY_NAME}

    if wildcards(new) - wildcards(old) or wildcards(user) - wildcards(old_user):
        return False
    if not declared or not declared.owner:
        return bool(declared) and not new.hides_names
    headers = [
        {header_of(each.holder) for each in file.declarations(declared.owner)}
        for file in (old, new)
    ]
    if headers[0] != headers[1] or (new.hides_names and "lombok" in new.code):
        return False
    is_own = old.rules.marks_overrides and not _OVERRIDES.search(header_of(declared.holder))
    return is_own or removal.is_private


def _successor(removal: Removal) -> Declaration | None:
    """The declaration that is the same but for its name."""
    changed, declared = removal.changed, removal.declaration
    if not declared:
        return None
    line = changed.old.source.lines[removal.line - 1].strip()
    for other in changed.new.declared_on(changed.new_lines):
        renamed = re.sub(rb"\b%b\b" % re.escape(removal.name.encode()), other.name.encode(), line)
        is_alike = changed.new.source.lines[first_line(other.node) - 1].strip() == renamed
        is_there = abs(first_line(other.node) - changed.line_now(removal.line)) <= 1
        if is_alike and is_there and not changed.old.declarations(other.name):
            return other
    return None
