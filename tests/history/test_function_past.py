"""One history in every language, in which a function is edited, renamed and moved."""

import pytest

from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patches import read_listings
from faultcast.mining.git.repository import open_repository
from faultcast.mining.scope.production import Scope
from faultcast.mining.timeline.function_past import function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.mining.timeline.timeline import Timeline
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.identity import declaration_at, find_again
from tests.support.repo import RepoBuilder

# How each language writes a function, and the type or namespace around functions.
IN_C = "int NAME(int n) {\nBODY}\n"
IN_JAVASCRIPT = "NAME(n) {\nBODY}\n", "export class OWNER {\nMEMBERS}\n"
FORMS = {
    "java": (IN_C, "class OWNER {\nMEMBERS}\n"),
    "cs": (IN_C, "class OWNER {\nMEMBERS}\n"),
    "c": (IN_C, "#ifdef OWNER\nMEMBERS#endif\n"),
    "cpp": (IN_C, "namespace OWNER {\nMEMBERS}\n"),
    "kt": ("fun NAME(n: Int) {\nBODY}\n", "class OWNER {\nMEMBERS}\n"),
    "py": ("def NAME(n):\nBODY", "class OWNER:\nMEMBERS"),
    "js": IN_JAVASCRIPT,
    "ts": IN_JAVASCRIPT,
    "go": ("func NAME(n int) {\nBODY}\n", "package OWNER\nMEMBERS"),
    "rs": ("fn NAME(n: i32) {\nBODY}\n", "impl OWNER {\nMEMBERS}\n"),
}


def taking(limit):
    return ["unlock(door, key)", f"check(n, {limit})", "count(items, n)", "close(door, latch)"]


def labelling(size):
    return [f"paint(sign, {size})", "hang(sign, hook)"]


def source(extension, owner, functions, indent):
    function, around = FORMS[extension]
    members = "".join(
        function.replace("NAME", name).replace("BODY", "".join(f"{indent}{it};\n" for it in body))
        for name, body in functions.items()
    )
    indented = "".join(indent + line for line in members.splitlines(keepends=True))
    return around.replace("OWNER", owner).replace("MEMBERS", indented)


# Each step: its files, each with its owner and functions, and the indentation.
STEPS = {
    "create": ({"a": ("Shelf", {"take": taking(1), "label": labelling(1)})}, "  "),
    "edit": ({"a": ("Shelf", {"take": taking(2), "label": labelling(1)})}, "  "),
    "edit another": ({"a": ("Shelf", {"take": taking(2), "label": labelling(2)})}, "  "),
    "rename": ({"a": ("Shelf", {"grab": taking(2), "label": labelling(2)})}, "  "),
    "reuse the name": (
        {"a": ("Shelf", {"take": ["rest(n)"], "grab": taking(2), "label": labelling(2)})},
        "  ",
    ),
    "reorder and indent": ({"a": ("Rack", {"label": labelling(2), "grab": taking(2)})}, "\t"),
    "rename the file": (
        {"a": None, "b": ("Rack", {"label": labelling(2), "grab": taking(3)})},
        "\t",
    ),
    "move": ({"b": ("Rack", {"label": labelling(2)}), "c": ("Cart", {"grab": taking(3)})}, "    "),
    "move and rename": (
        {
            "c": ("Cart", {"rest": ["rest(n)"]}),
            "b": ("Rack", {"pick": taking(4), "label": labelling(2)}),
        },
        "    ",
    ),
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    repo = RepoBuilder(tmp_path_factory.mktemp("moves"))
    for subject, (files, indent) in STEPS.items():
        written = {
            f"{extension}/{stem}.{extension}": file and source(extension, *file, indent)
            for extension in FORMS
            for stem, file in files.items()
        }
        head = repo.commit(subject, written)
    with open_repository(repo.path) as repository:
        timeline, changes = Timeline(), walk_changes(repository, head, None)
        pairs = [(change.commit, change.parent) for change in changes]
        listings = read_listings(repository, pairs)
        for change, patches in zip(changes, listings, strict=True):
            timeline.add(change, patches, False)
        yield RepositoryView(repository.blobs, Scope(), timeline, len(timeline), head)


@pytest.mark.parametrize("extension", FORMS)
@pytest.mark.parametrize(
    ("word", "subjects"),
    [
        ("check", ["move and rename", "rename the file", "rename", "edit", "create"]),
        ("paint", ["edit another", "create"]),
    ],
)
def test_a_function_is_followed_through_renames_and_moves(view, extension, word, subjects):
    path = f"{extension}/b.{extension}"
    text = view.read([path], 1)[path]
    line = text[: text.index(word.encode())].count(b"\n") + 1
    past = function_past(view, SourceFile.of(language_of(path), text), path, line)
    assert [view.subject(edit.change) for edit in past] == subjects
    assert [edit.created for edit in past] == [False] * (len(past) - 1) + [True]


@pytest.mark.parametrize(
    ("path", "new", "line", "old", "old_line"),
    [
        (  # A new overload is not the old one, which changed too.
            "A.java",
            "class A {\nint f(int a) { return a + 2; }\nint f(long a) { return a + 1; }\n}",
            3,
            "class A {\nint f(int a) { return a + 1; }\n}",
            None,
        ),
        (  # Namesakes are told apart by their owners.
            "a.go",
            "func (a *A) run() { stop() }\nfunc (b *B) run() { wait() }",
            2,
            "func (b B) run() { halt() }\nfunc (a A) run() { wait() }",
            1,
        ),
        ("a.py", "@cache\ndef f():\n  one()\n\n  two()\n", 2, "\ndef f():\n  one()\n", 2),
        ("a.py", "WIDTH = 3\nLIMIT = 20", 2, "LIMIT = 10\nWIDTH = 20", 1),
        ("a.py", "def get_b():\n  return b", 1, "def get_a():\n  return a", None),
        (  # A nested function has an identity of its own.
            "a.js",
            "function f() {\n  function g() {\n    two();\n  }\n}",
            3,
            "function f() {\n  setup();\n  function g() {\n    one();\n  }\n}",
            3,
        ),
    ],
)
def test_look_alikes_are_told_apart(path, new, line, old, old_line):
    declaration = declaration_at(SourceFile.of(language_of(path), new.encode()), line)
    found = find_again(declaration, new.encode(), old.encode())
    assert (found and found.start) == old_line


@pytest.mark.parametrize(
    ("path", "name", "code"),
    [
        ("a.ts", "f", "export function f(a = 10): string {\n  go();\n}"),
        ("a.ts", "f", "export function f(): void;\nexport function f(a?: A) {\n  go();\n}"),
        ("a.ts", "f", "export const f: F = async (a) => {\n  go();\n};"),
        ("a.ts", "f", "class A {|\n@Input()\n@Other()\nprivate f() {\n  go();\n}\n|}"),
        ("a.tsx", "f", "export const f = memo(\n  forwardRef(() => {\n    go();\n  }),\n);"),
        ("a.js", "default", "export default function () {\n  go();\n}"),
        ("a.js", "f", "module.exports.f = function () {\n  go();\n};"),
        ("a.js", "f", "const a = {|\nf: () => {\n  go();\n},\n|b: 1 };"),
        ("a.js", "f", "class A {|\nstatic f = () => {\n  go();\n};\n|}"),
        ("a.js", "f", "function f() {\n  const sum = all.map((a) => {\n    go();\n  });\n}"),
        ("a.py", "f", "class A:|\n  @cache\n  @route(\n    '/')\n  async def f():\n    go()"),
        ("A.java", "f", "class A {|\n@Override\npublic void f() {\n  go();\n}\n|}"),
        ("A.kt", "f", "@JvmStatic\nfun <T> A.f() {\n  go()\n}"),
        ("A.kt", "init", "class A {|\ninit {\n  go()\n}\n|}"),
        ("A.cs", "operator", "class A {|\n[Pure]\nstatic A operator -(A a) {\n  go();\n}\n|}"),
        ("a.go", "f", "func (a *A[T]) f() {\n\tgo1()\n}"),
        ("a.c", "f", "static int\n*f(void)\n{\n  go();\n}"),
        ("a.cpp", "f", "template <class T>\nint& A<T>::B::f() {\n  go();\n}"),
        ("a.cpp", "~A", "A::~A() {\n  go();\n}"),
        ("a.cpp", "f", 'extern "C" int f() {\n  go();\n}'),
        ("a.rs", "f", "impl A {|\n#[inline]\n#[cold]\npub fn f() {\n  go();\n}\n|}"),
    ],
)
def test_every_line_of_a_declaration_belongs_to_its_function(path, name, code):
    """Bars cut off what stands around the function."""
    before, own, *_ = code.split("|") if "|" in code else ("", code)
    first = 2 if before else 1
    lines = range(first, first + len(own.strip("\n").split("\n")))
    file = SourceFile.of(language_of(path), code.replace("|", "").encode() + b"\n")
    found = {line: function_at(file, line) for line in range(1, len(file.lines) + 1)}
    spans = {line: (it.name, it.start, it.end) for line, it in found.items() if it}
    assert spans == dict.fromkeys(lines, (name, lines[0], lines[-1]))
