"""Mines the small histories that the tests build."""

from faultcast.mining.dataset.building import MiningOptions, build_dataset
from faultcast.mining.fixes.verdict import Verdict
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.replay import Replay
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.lines.marks import ORIGIN_SHIFT
from faultcast.mining.scope.production import Scope


def java(*statements, name="A"):
    return f"class {name} {{\n" + "".join(f"  {line}\n" for line in statements) + "}\n"


def fields(*numbers):
    return [f"int field{number} = compute({number});" for number in numbers]


def mine(path, **options):
    with open_repository(path) as repository:
        return build_dataset(repository, repository.default_branch(), MiningOptions(**options))


def links(dataset):
    """(inducing change's message, path there, path in the fix) for each link that is a label."""
    changes = dataset.history.edits.change
    return [
        (dataset.changes[change].message, dataset.paths[link.inducing], dataset.paths[link.fix])
        for link in dataset.links
        if not dataset.history.changes.discounted[change := changes[link.inducing]]
    ]


def replay(path, see_through=True, judge=lambda *_: Verdict(False)):
    """The replay of HEAD, and its steps."""
    with open_repository(path) as repository:
        head = repository.resolve("HEAD")
        reader = ChangeReader(repository, History(), Rules(Scope(), see_through=see_through))
        done = Replay(reader, judge)
        return done, list(done.changes(walk_changes(repository, head, None, head)))


def steps(path):
    return replay(path)[1]


def origins(path, see_through=True):
    """For each file at HEAD, the commit that wrote each line."""
    history = replay(path, see_through)[0].reader.history
    commit_of = [history.commits[change] for change in history.edits.change]
    return {
        file.path: [commit_of[mark >> ORIGIN_SHIFT] for mark in file.marks]
        for file in history.files
        if file.exists
    }


def sizes(traced):
    return {edit.patch.path: (edit.lines_added, edit.lines_deleted) for edit in traced.edits}


def facts(dataset):
    """All that mining found, but for commit and blob ids."""
    changes = [(change.time, change.author, change.message) for change in dataset.changes]
    return changes, dataset.paths, dataset.links, dataset.features.tolist()


def add_bug_and_fix(repo, path="A.java", encode=str.encode):
    """Four changes, of which the last blames "Add two"."""
    repo.commit("Start", {path: encode(java(*fields(1)))})
    repo.commit("Add two", {path: encode(java(*fields(1, 2)))})
    repo.commit("Add three", {path: encode(java(*fields(1, 2, 3)))})
    return repo.commit("Fix crash", {path: encode(java(*fields(1), "int two;", *fields(3)))})
