"""Code that goes into another function, or comes out of one, is quiet only if nothing slipped."""

from textwrap import indent

import pytest

from tests.checks.edits import findings

JAVA = "class A {{\nvoid f() {{\n{}\n}}\n}}\n".format
EXTRACTED = """class A {
void f(int size, int most) {
start();
keep(size, most);
finish();
}
void keep(int wanted, int limit) {
int room = limit - wanted;
if (room > 0 && isOpen()) store(wanted, room);
notifyAll();
}
}
"""
BEFORE_EXTRACTING = JAVA(
    "start();\nint left = most - size;\nif (left > 0 && isOpen()) store(size, left);\n"
    "notifyAll();\nfinish();"
).replace("f()", "f(int size, int most)")


def test_an_extraction_is_quiet_though_its_variables_have_other_names():
    assert findings({"A.java": (BEFORE_EXTRACTING, EXTRACTED)}) == []


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        ("keep(size, most)", "keep(most, size)"),
        ("limit - wanted", "wanted - limit"),
        ("store(wanted, room)", "store(limit, room)"),
        ("isOpen())", "isOpen() && isFresh)"),
        (
            "if (room > 0 && isOpen()) store(wanted, room);\nnotifyAll();",
            "notifyAll();\nif (room > 0 && isOpen()) store(wanted, room);",
        ),
    ],
)
def test_a_slip_in_an_extraction_or_an_inlining_is_told(right, slip):
    slipped = EXTRACTED.replace(right, slip)
    assert findings({"A.java": (BEFORE_EXTRACTING, slipped)})
    assert findings({"A.java": (slipped, BEFORE_EXTRACTING)})


def test_a_function_that_loses_a_line_as_it_moves_is_told():
    steps = "List all = copyOf(waiting);\nwaiting.clear();\ncount(all);\nreturn all;\n"
    without, holder = (
        "class {} {{\nint kept;\n}}\n",
        "class {} {{\nint kept;\nList drain() {{\n{}}}\n}}\n",
    )
    [(_, text)] = findings(
        {
            "A.java": (holder.format("A", steps), without.format("A")),
            "B.java": (
                without.format("B"),
                holder.format("B", steps.replace("waiting.clear();\n", "")),
            ),
        }
    )
    assert text == "`drain` moved, and changed on the way. `waiting.clear()` is gone."


@pytest.mark.parametrize(
    ("path", "frame", "body", "call"),
    [
        (
            "A.java",
            "class A {{\nvoid f() {{\n{}\nend();\n}}\n{}}}\n",
            "if (bad()) {\nreport(1);\nreturn;\n}",
            "g();",
        ),
        (
            "A.java",
            "class A {{\nvoid f() {{\n{}\nend();\n}}\n{}}}\n",
            "save(1);\nflush(2);",
            "later(() -> g());",
        ),
        (
            "A.java",
            "class A {{\nvoid f(int n) {{\n{}\nend(n);\n}}\n{}}}\n",
            "n = clamp(n, 3);\nsave(1);",
            "g();",
        ),
        (
            "a.go",
            "package a\nfunc f() {{\n{}\nend()\n}}\n{}",
            "mu.Lock()\ndefer mu.Unlock()",
            "g()",
        ),
        (
            "a.js",
            "async function f() {{\n{}\nend()\n}}\n{}",
            "await save(1)\nawait flush(2)",
            "g()",
        ),
    ],
)
def test_code_that_needs_its_own_function_is_told_when_it_leaves(path, frame, body, call):
    keyword = {"A.java": "void", "a.go": "func", "a.js": "async function"}[path]
    extracted = frame.format(call, f"{keyword} g() {{\n{body}\n}}\n")
    texts = [text for _, text in findings({path: (frame.format(body, ""), extracted)})]
    assert any(text.endswith("and the new function `g` is called.") for text in texts)


def test_a_part_that_is_cut_from_a_function_is_not_taken_for_all_of_it():
    loop = "    attempt = 0\n    while True:\n        attempt += 1\n"
    wait = (
        "retryable = error.code in RETRYABLE and not is_fatal(error)\n"
        "if not retryable or attempt >= MOST_ATTEMPTS:\n    raise error\n"
        "time.sleep(backoff(attempt, url))\n"
    )
    old = f"def open_it(url):\n{loop}        error = send(url)\n{indent(wait, ' ' * 8)}"
    new = (
        f"def download(url, file):\n{loop}        with file.open() as out:\n"
        "            pause(copy(request(url, out.tell()), out, CHUNK), attempt, url)\n\n\n"
        f"def pause(error, attempt, url):\n{indent(wait, ' ' * 4)}"
    )
    texts = [text for _, text in findings({"a.py": (old, new)})]
    assert texts and not any("attempt = 0" in text or "while True" in text for text in texts)


def test_a_variable_is_not_named_as_the_new_function_that_took_over():
    old = JAVA('if (text.equals("on")) mode = parse(text, 1);\nuse(mode);')
    new = (
        "class A {\nvoid f() {\nint clean = read(text);\nuse(clean);\n}\n"
        'int read(String word) {\nreturn word.equals("on") ? parse(word, 1) : 0;\n}\n'
        "void clean() {\nwipe();\n}\n}\n"
    )
    texts = " ".join(text for _, text in findings({"A.java": (old, new)}))
    assert "new function `read`" in texts and "new function `clean`" not in texts


@pytest.mark.parametrize(
    ("right", "slip"),
    [("", ""), ("int size, int most", "int most, int size"), ("room(most)", "room(0)"), ("+", "-")],
)
def test_a_body_that_leaves_its_class_keeps_the_defaults_of_its_prototype(right, slip):
    body = " : room(most) {\n  reserve(size + most);\n  announce(size, room);\n}\n"
    header = "class Cart {\npublic:\nexplicit Cart(int size, int most = 9)%s};\n"
    definition = f"Cart::Cart(int size, int most){body}".replace(right, slip)
    start = '#include "cart.hpp"\n'
    files = {"cart.hpp": (header % body, header % ";\n"), "cart.cpp": (start, start + definition)}
    assert bool(findings(files)) is bool(slip)


def test_a_new_function_that_computes_something_else_in_a_string_is_told():
    old = 'def f(a):\n    b: list = [f"{k}={v}" for k, v in a.items()]\n    return b\n'
    new = (
        "def f(a):\n    b = render(a)\n    return b\n\n\n"
        'def render(a):\n    return [f"{k}={sorted(v) if v else v}" for k, v in a.items()]\n'
    )
    assert "new-code" in dict(findings({"a.py": (old, new)}))


SHARED = {
    "java": (
        "class A {\nvoid f(Job job) {\n%s\n}\n"
        "void submit(Job job, int tries) {\nif (!job.isReady()) return;\nrun(job, tries);\n}\n}\n",
        "if (!job.isReady()) return;\nstart(job);",
    ),
    "py": (
        "class A:\n    def f(self, job):\n        %s\n\n    def submit(self, job, tries):\n"
        "        if not job.is_ready():\n            return\n        run(job, tries)\n",
        "if not job.is_ready():\n            return\n        start(job)",
    ),
}


@pytest.mark.parametrize(
    ("extension", "call", "is_kept"),
    [
        ("java", "submit(job, 1);", True),
        ("java", "this.submit(job, 1);", True),
        ("java", "pool.submit(job, 1);", False),
        ("java", "run(job, 1);", False),
        ("py", "self.submit(job, 1)", True),
        ("py", "pool.submit(job, 1)", False),
    ],
)
def test_a_guard_that_a_newly_called_function_has_too_is_not_called_gone(extension, call, is_kept):
    frame, old = SHARED[extension]
    found = findings({f"a.{extension}": (frame % old, frame % call)})
    assert any("The newly called `submit` has similar code" in it for _, it in found) is is_kept
    assert ("guard-removed" in dict(found)) is not is_kept
