"""Mines the small histories that the tests build."""

from mining.git.commits import walk_changes
from mining.git.repository import open_repository
from mining.lines.marks import ORIGIN_SHIFT
from mining.mine import MiningOptions, read_history
from mining.records import Verdict
from mining.replay import Replay
from mining.scope import Scope
from mining.steps import Rules, StepReader
from mining.summary import Summary


def java(*statements, name="A"):
    return f"class {name} {{\n" + "".join(f"  {line}\n" for line in statements) + "}\n"


def fields(*numbers):
    return [f"int field{number} = compute({number});" for number in numbers]


def mine(path, **options):
    with open_repository(path) as repository:
        return read_history(repository, repository.default_branch(), MiningOptions(**options))


def links(history):
    """(inducing change's message, path there, path in the fix) for each link that is a label."""
    changes = history.summary.touches.change
    return [
        (history.changes[change].message, history.paths[link.inducing], history.paths[link.fix])
        for link in history.links
        if not history.summary.changes.discounted[change := changes[link.inducing]]
    ]


def replay(path, see_through=True, judge=lambda *_: Verdict(False)):
    """The replay of HEAD, and its steps."""
    with open_repository(path) as repository:
        head = repository.resolve("HEAD")
        reader = StepReader(repository, Summary(), Rules(Scope(), see_through=see_through))
        done = Replay(reader, judge)
        return done, list(done.steps(walk_changes(repository, head, None, head)))


def steps(path):
    return replay(path)[1]


def origins(path, see_through=True):
    """For each file at HEAD, the commit that wrote each line."""
    summary = replay(path, see_through)[0].reader.summary
    commit_of = [summary.commits[change] for change in summary.touches.change]
    return {
        file.path: [commit_of[mark >> ORIGIN_SHIFT] for mark in file.marks]
        for file in summary.files
        if file.exists
    }


def sizes(step):
    return {edit.patch.path: (edit.lines_added, edit.lines_deleted) for edit in step.edits}


def facts(history):
    """All that mining found, but for commit and blob ids."""
    changes = [(change.time, change.author, change.message) for change in history.changes]
    return changes, history.paths, history.links, history.features.tolist()


def add_bug_and_fix(repo, path="A.java", encode=str.encode):
    """Four changes, of which the last blames "Add two"."""
    repo.commit("Start", {path: encode(java(*fields(1)))})
    repo.commit("Add two", {path: encode(java(*fields(1, 2)))})
    repo.commit("Add three", {path: encode(java(*fields(1, 2, 3)))})
    return repo.commit("Fix crash", {path: encode(java(*fields(1), "int two;", *fields(3)))})
