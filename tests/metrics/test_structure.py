from pathlib import Path

import numpy as np
import pytest

from faultcast.mining.support.arrays import read_arrays, write_arrays
from faultcast.mining.versions.metrics.structure import STRUCTURE_COLUMNS, Snapshot, measure_version
from faultcast.syntax.languages.java.facts import read_facts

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
        ("package a; enum U { T; Object o = T.name(), p = T; }", ""),
        ("package a; class U { enum E { T(1) } Object o = T.make(); }", "a"),
        ("package a; enum U { T; T t; }", "a"),
        ("package a; class U { int T; int f() { return (T) + g(T) < T ? T : a[T]; } }", ""),
        ("package a; class U { void f(String T) { T.trim(); g(T::trim); } }", ""),
        ("package a; class U { void f(String T) {} void g() { T.make(); } }", "a"),
        ("package a; class U { void f(E e) { switch (e) { case T: T(); } } }", ""),
        ("package a; class U { @N(T = 1) void f() { T: for (;;) break T; } }", ""),
        ("package a; class U<K, T extends K> extends V<T> { T t; class In { T t; } }", ""),
        ("package a; class U { static <T> T f(List<T> all) {} }", ""),
        ("package a; class U { <T> T f() {} T g() {} }", "a"),
        ("package a; class U { class In<T> { T t; } T t; }", "a"),
        ("package a; class U { class In { class T {} } T t; }", "a"),
        ("package a; class U implements V<W>, T { class T {} }", "a"),
        ("package a; class U { void f() { class T {} new T(); } }", ""),
        ("package c; import b.T; class U { int T; }", ""),
        ("package a; import static lib.K.T; class U { int x = T.size(); }", ""),
        ("package a; class U { Object o = (T) p; }", "a"),
        ("package a; class U { Map<K, List<? super T>> m; }", "a"),
        ("package a; class U { void f() throws E, T {} }", "a"),
        ("package a; class U { void f() { try {} catch (T | E e) {} } }", "a"),
        ("package a; class U { boolean b = o instanceof R(T(var x)); }", "a"),
        ("package a; @N(T[].class) class U {}", "a"),
        ("package a; record U(T t) {}", "a"),
    ],
)
def test_names_resolve_as_in_java(user, used):
    sources = {name: f"package {name}; class T {{ class In {{}} }}" for name in "ab"}
    degrees = column(measure(sources | {"default": "class T {}", "U": user}), "degree")
    assert [path for path in ("a", "b", "default") if degrees[path]] == used.split()


@pytest.mark.parametrize(
    ("user", "cbo"),
    [
        ("class U { cart c; }", 1),
        ("class U { int x = cart.size(); }", 1),
        ("class U { void f(List cart) { cart.size(); } }", 0),
        ("import static a.Kind.Shop; class U { Shop s = of(Shop); }", 2),
    ],
)
def test_lower_case_types_and_imported_constants(user, cbo):
    sources = {"cart": "class cart {}", "Shop": "class Shop {}", "Kind": "enum Kind { Shop }"}
    sources = {path: f"package a; {text}" for path, text in (sources | {"U": user}).items()}
    assert column(measure(sources), "cbo")["U"] == cbo


def test_implied_superclasses_and_local_children():
    snapshot = measure(
        {
            "Base": "class Base {}",
            "E": "enum E {}",
            "R": "record R() { void f() { class Local<T extends R> extends Base {} } }",
            "Main": "void main() { new Base() {}; }",
        }
    )
    assert column(snapshot, "dit") == {"Base": 1, "E": 2, "R": 2, "Main": 1}
    assert column(snapshot, "noc") == {"Base": 1, "E": 0, "R": 0, "Main": 0}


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
