"""Completes a scope from one commit's attributes, manifests and imports."""

import json

from msgspec.structs import replace

from faultcast.mining.git.repository import Repository
from faultcast.mining.git.tree import Tree
from faultcast.mining.scope.production import ATTRIBUTES_FILE, Attribute, Scope, read_attributes
from faultcast.mining.support.cache import Cache, key_for
from faultcast.syntax.languages.generated import looks_generated
from faultcast.syntax.languages.registry import is_read, language_of
from faultcast.syntax.languages.skipping import SkipReason

KEPT_SURVEYS = 4


def survey(repository: Repository, commit: str, configured: Scope, cache: Cache) -> Scope:
    """`configured` is what the settings say."""
    key = key_for("survey", commit, configured.include, configured.exclude)
    if stored := cache.get(key):
        attributes, used, set_apart = json.loads(stored)
        return replace(
            configured,
            attributes=tuple(Attribute(glob, SkipReason(why), on) for glob, why, on in attributes),
            used=tuple(used),
            set_apart=tuple((place, why and SkipReason(why)) for place, why in set_apart),
        )
    imports_key = key_for("imports")
    known = json.loads(cache.get(imports_key) or b"{}")
    before = len(known)
    tree = Tree(repository, commit)
    scope = _read_scope(tree, configured, known, cache)
    if len(known) > before:
        current = {blob: known[blob] for blob in tree.blobs.values() if blob in known}
        cache.put(imports_key, json.dumps(current).encode())
    cache.put(key, json.dumps([scope.attributes, scope.used, scope.set_apart]).encode())
    cache.drop(cache.newest("survey-")[KEPT_SURVEYS:])
    cache.drop(cache.newest("imports-")[1:] + cache.newest("places-")[1:])
    return scope


def _read_scope(tree: Tree, scope: Scope, known: dict[str, list[str]], cache: Cache) -> Scope:
    # This is imported here, since a run that finds its survey in the cache does not need it.
    from faultcast.mining.scope.uses import OVERRULED_BY_USE, Uses

    attribute_files = tree.repository.read_files(tree.commit, tree.named(ATTRIBUTES_FILE))
    scope = replace(scope, attributes=read_attributes(attribute_files), used=(), set_apart=())
    reasons = {path: scope.skip_reason(path) for path in tree.blobs if is_read(path)}
    by_path = [path for path, reason in reasons.items() if not reason]
    places = _places(tree, by_path, cache)
    scope = replace(scope, set_apart=tuple(sorted(places.items())))
    reasons |= {path: scope.skip_reason(path) for path in by_path if places}

    uses = Uses(tree, known)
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
    places |= dict.fromkeys(helpers - reached, SkipReason.TEST)
    return replace(scope, used=tuple(used), set_apart=tuple(sorted(places.items())))


def _places(tree: Tree, sources: list[str], cache: Cache) -> dict[str, SkipReason | None]:
    """What the manifests set apart. That holds until a path, or a file that was read, changes."""
    key = key_for("places", list(tree.blobs), sources)
    if stored := cache.get(key):
        opened, places = json.loads(stored)
        if all(tree.blobs.get(path) == blob for path, blob in opened.items()):
            return {place: why and SkipReason(why) for place, why in places.items()}
    from faultcast.mining.scope.packages import places_set_apart
    from faultcast.syntax.manifests.registry import is_manifest

    found = places_set_apart(list(filter(is_manifest, tree.blobs)), sources, tree)
    cache.put(
        key, json.dumps([{path: tree.blobs.get(path) for path in tree.opened}, found]).encode()
    )
    return found
