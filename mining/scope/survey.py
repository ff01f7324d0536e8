"""Completes a scope from one commit's attributes, manifests and imports."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from faultcast.mining.git.repository import Repository
from faultcast.mining.git.tree import Tree
from faultcast.mining.scope.production import ATTRIBUTES_FILE, Attribute, Scope, read_attributes
from faultcast.mining.support.cache import Cache, key_for
from faultcast.syntax.languages.generated import looks_generated
from faultcast.syntax.languages.registry import is_read, language_of
from faultcast.syntax.languages.skipping import SkipReason

KEPT_SURVEYS = 4


class _Survey(NamedTuple):
    """What was found at one commit, and the files whose contents it depends on."""

    commit: str
    scope: Scope
    opened: list[str]  # any edit to one of these may change the result
    importers: list[str]  # of these, only the imports count

    def to_json(self) -> bytes:
        found = self.scope.attributes, self.scope.used, self.scope.set_apart
        return json.dumps([self.commit, found, self.opened, self.importers]).encode()

    @staticmethod
    def from_json(stored: bytes, configured: Scope) -> "_Survey":
        commit, (attributes, used, set_apart), opened, importers = json.loads(stored)
        scope = replace(
            configured,
            attributes=tuple(Attribute(glob, SkipReason(why), on) for glob, why, on in attributes),
            used=tuple(used),
            set_apart=tuple((place, why and SkipReason(why)) for place, why in set_apart),
        )
        return _Survey(commit, scope, opened, importers)


def survey(repository: Repository, commit: str, configured: Scope, cache: Cache) -> Scope:
    """`configured` is what the settings say."""
    prefix = key_for("survey", configured.include, configured.exclude) + "-"
    if stored := cache.get(prefix + commit):
        return _Survey.from_json(stored, configured).scope
    latest = next(filter(None, map(cache.get, cache.newest(prefix))), None)
    found = _Survey.from_json(latest, configured) if latest else None
    if not (found and _holds_at(repository, found, commit)):
        found = _survey_anew(Tree(repository, commit), configured, cache)
    cache.put(prefix + commit, found._replace(commit=commit).to_json())
    cache.drop(cache.newest("survey-")[KEPT_SURVEYS:])
    return found.scope


def _holds_at(repository: Repository, earlier: _Survey, commit: str) -> bool:
    """Whether the commit has the same files, and differs in nothing that the survey read."""
    if not repository.has(earlier.commit):
        return False
    differing = list(repository.differing_files(earlier.commit, commit))
    opened, importers = set(earlier.opened), set(earlier.importers)
    if not all(old and new and path not in opened for path, old, new in differing):
        return False
    for path, *blobs in (file for file in differing if file[0] in importers):
        from faultcast.mining.scope.uses import references_in

        old, new = (references_in(path, text or b"") for text in repository.blobs.read_small(blobs))
        if old != new:
            return False
    return True


def _survey_anew(tree: Tree, configured: Scope, cache: Cache) -> _Survey:
    # This is imported here, since a run that finds its survey in the cache does not need it.
    from faultcast.mining.scope.uses import OVERRULED_BY_USE, Uses

    attribute_files = tree.repository.read_files(tree.commit, tree.named(ATTRIBUTES_FILE))
    scope = replace(configured, attributes=read_attributes(attribute_files), used=(), set_apart=())
    reasons = {path: scope.skip_reason(path) for path in tree.blobs if is_read(path)}
    by_path = [path for path, reason in reasons.items() if not reason]
    places, manifests = _places(tree, by_path, cache)
    scope = replace(scope, set_apart=tuple(sorted(places.items())))
    reasons |= {path: scope.skip_reason(path) for path in by_path if places}

    imports_key = key_for("imports")
    known = json.loads(cache.get(imports_key) or b"{}")
    known_before, uses = len(known), Uses(tree, known)
    production = {path for path in by_path if not reasons[path]}
    tests = [path for path, reason in reasons.items() if reason is SkipReason.TEST]
    helpers = uses.test_helpers(production, tests)
    excused = {path for path, reason in reasons.items() if reason in OVERRULED_BY_USE}
    reached = uses.reached(production - helpers, excused | helpers)
    used = [
        path
        for path in sorted(reached - helpers)
        if not looks_generated(language_of(path), tree.read(path))
    ]
    if len(known) > known_before:
        current = {blob: known[blob] for blob in tree.blobs.values() if blob in known}
        cache.put(imports_key, json.dumps(current).encode())
    cache.drop(cache.newest("imports-")[1:] + cache.newest("places-")[1:])

    places |= dict.fromkeys(helpers - reached, SkipReason.TEST)
    scope = replace(scope, used=tuple(used), set_apart=tuple(sorted(places.items())))
    opened = sorted({*attribute_files, *manifests, *tree.opened})
    return _Survey(tree.commit, scope, opened, sorted(uses.importers))


def _places(
    tree: Tree, sources: list[str], cache: Cache
) -> tuple[dict[str, SkipReason | None], Iterable[str]]:
    """What the manifests set apart, and the files that were read for it.

    That holds until a path, or one of those files, changes.
    """
    key = key_for("places", list(tree.blobs), sources)
    if stored := cache.get(key):
        opened, places = json.loads(stored)
        if all(tree.blobs.get(path) == blob for path, blob in opened.items()):
            return {place: why and SkipReason(why) for place, why in places.items()}, opened
    from faultcast.mining.scope.packages import places_set_apart
    from faultcast.syntax.manifests.registry import is_manifest

    found = places_set_apart(list(filter(is_manifest, tree.blobs)), sources, tree)
    opened = {path: tree.blobs.get(path) for path in tree.opened}
    cache.put(key, json.dumps([opened, found]).encode())
    return found, opened
