from pathlib import Path

import numpy as np
import pytest

from faultcast.mining.languages.java.facts import read_facts
from faultcast.mining.support.arrays import read_arrays, write_arrays
from faultcast.mining.versions.metrics.structure import STRUCTURE_COLUMNS, Snapshot, measure_version

ODD_PATH = "a/Le\udcffaf \n.java"
PROJECT = {
    "a/Base.java": "package a; public class Base { static class Part {} }",
    "a/Mid.java": "package a; class Mid extends Base { class Sub extends Mid {} }",
    ODD_PATH: "package a; import lib.Log; import java.io.File; class Leaf extends Mid {"
    " Log log; File file; void f() { log.say(); } void g() {} }",
    "b/Piece.java": "package b; import a.Base; class Piece extends Base.Part implements Shape {}",
    "b/Shape.java": "package b; interface Shape extends Comparable<Shape> {}",
    "b/Oops.java": "package b; class Oops extends Exception {}",
    "b/Empty.java": "",
}


def measure(sources):
    return measure_version({path: read_facts(text.encode()) for path, text in sources.items()})


def column(snapshot, name):
    return dict(zip(snapshot.paths, snapshot.values[:, STRUCTURE_COLUMNS.index(name)], strict=True))


def changed(snapshot, path, text, old_path=None):
    row = snapshot.measure_changed(path, read_facts(text.encode()), old_path)
    return dict(zip(STRUCTURE_COLUMNS, row, strict=True))


def test_ck_metrics_in_the_callers_order():
    snapshot = measure(PROJECT)
    assert snapshot.paths == tuple(PROJECT)
    assert snapshot.values.shape == (7, 31)
    assert snapshot.values[:, :7].tolist() == [
        # loc, wmc, dit, noc, cbo, rfc, lcom
        [1, 0, 1, 1, 2, 0, 0],
        [1, 0, 2, 2, 2, 0, 0],
        [1, 2, 3, 0, 2, 3, 1],
        [1, 0, 2, 0, 2, 0, 0],
        [1, 0, 1, 0, 1, 0, 0],
        [1, 0, 2, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0],
    ]
    backwards = measure(dict(reversed(PROJECT.items())))
    assert np.array_equal(backwards.values[::-1], snapshot.values)


@pytest.mark.parametrize(
    ("user", "used"),
    [
        ("package a; class U { T t; }", "a"),
        ("package a; import b.T; class U { T t; }", "b"),
        ("package a; import b.*; class U { T t; }", "a"),
        ("package c; import b.*; class U { T[] t; }", "b"),
        ("package c; import b.T.*; class U {}", "b"),
        ("package c; import b.T.In; class U { In t; }", "b"),
        ("package c; import static b.T.make; class U { int x = make(); }", "b"),
        ("package a; class U { b.T.In t; }", "b"),
        ("package a; @T class U {}", "a"),
        ("package a; class U { void f(T... all) {} }", "a"),
        ("package a; class U { Object o = T::new; }", "a"),
        ("class U { T t; }", "default"),
        ("package a; import lib.T; class U { T t; }", ""),
        ("package a; class U { T t; class T {} }", ""),
        ("package c; class U { T t; }", ""),
        ('package c; import b.T; /** {@link T} */ class U { String s = "T"; }', ""),
        ("package a; class U { int x = Other.T; }", ""),
    ],
)
def test_names_resolve_as_in_java(user, used):
    sources = {name: f"package {name}; class T {{ class In {{}} }}" for name in "ab"}
    degrees = column(measure(sources | {"default": "class T {}", "U": user}), "degree")
    assert [path for path in ("a", "b", "default") if degrees[path]] == used.split()


def test_the_same_name_in_several_modules_means_the_nearest():
    sources = {f"{m}/src/a/T.java": "package a; class T {}" for m in ("app", "app2", "lib")}
    for user in ("app/src/a/A", "app2/src/a/A", "app2/src/a/Z", "lib/z/Z", "lib/A", "lib/src/a/B"):
        sources[f"{user}.java"] = f"package a; class {user[-1]} extends T {{}}"
    snapshot = measure(sources)
    assert list(column(snapshot, "noc").values())[:3] == [1, 2, 3]
    assert list(column(snapshot, "degree").values())[:3] == [1, 2, 3]


def test_inheritance_cycles_and_long_chains():
    sources = {f"C{n}": f"class C{n} extends C{n + 1} {{}}" for n in range(1500)}
    sources |= {"A": "class A extends B {}", "B": "class B extends A {}"}
    sources |= {"S": "class S extends S {}"}
    depths = column(measure(sources), "dit")
    assert (depths["C0"], depths["S"]) == (1501, 1)
    assert {depths["A"], depths["B"]} == {2, 3}


@pytest.mark.parametrize("sources", [{}, {"A": "class A {}"}, PROJECT])
def test_a_saved_snapshot_measures_unchanged_files_as_before(sources, tmp_path):
    snapshot = measure(sources)
    write_arrays(tmp_path / "first", snapshot.to_arrays())
    loaded = Snapshot.from_arrays(read_arrays(tmp_path / "first"))
    write_arrays(tmp_path / "second", loaded.to_arrays())
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert loaded.paths == snapshot.paths
    for (path, text), row in zip(sources.items(), snapshot.values, strict=True):
        assert list(changed(loaded, path, text).values()) == row.tolist()
    assert changed(loaded, "New", "class New { void f() {} }")["wmc"] == 1


def test_changed_renamed_and_new_files():
    snapshot = measure(PROJECT)
    text = "package a; class Mid extends b.Oops { b.Shape s; void f() {} }"
    expected = {"wmc": 1, "dit": 3, "noc": 1, "cbo": 3, "degree": 3, "ego_components": 3}
    assert changed(snapshot, "a/Mid.java", text).items() >= expected.items()
    assert changed(snapshot, "c/Mid.java", text, "a/Mid.java").items() >= expected.items()
    expected |= {"noc": 0, "cbo": 2, "degree": 2, "ego_components": 2}
    assert changed(snapshot, "c/New.java", text).items() >= expected.items()


def test_the_docs_define_every_column():
    page = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")
    assert [name for name in STRUCTURE_COLUMNS if f"| `{name}` |" not in page] == []
