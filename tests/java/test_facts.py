import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.java.facts import read_facts
from faultcast.syntax.languages.java.outline import MAX_TYPE_NESTING

CART = """\
// Caf\u00e9: import fake.One; class Fake {
package shop;

import java.util.List;
import shop.tax.Rate;
import shop.tax.Unused;
import static shop.util.Money.round;
import shop.items.*;

/** Mentions {@link Unused}. */
public class Cart extends Base<Item> {
    private List<Item> items;
    private int count, caf\u00e9;

    Cart() { count = 0; }

    void add(Item item) {
        items.add(item);  /* a comment
        over two lines */
        this.count++;
    }

    int total() {
        log ("Text() { }", '}');
        return round(new Rate().of(shop.util.Sums.all(caf\u00e9)));
    }

    static class Line { void print() {} }
}
"""


def counts(facts):
    return facts.loc, facts.wmc, facts.rfc, facts.lcom


def test_facts_of_a_class():
    facts = read_facts(CART.encode())
    # RFC: four methods, and log, round, Rate, of, all. LCOM: two pairs apart, less one sharing.
    assert counts(facts) == (20, 4, 9, 1)
    assert facts.package == "shop"
    assert facts.types == (("Cart", "Base"), ("Cart.Line", ""))
    assert facts.imports == (
        "java.util.List",
        "shop.items.*",
        "shop.tax.Rate",
        "shop.util.Money.round",
    )
    capitalised = [name for name in facts.names if name[0].isupper()]
    assert capitalised == ["Base", "Item", "List", "Rate"]
    assert facts.qualified == ("shop.util.Sums.all",)
    assert FileFacts.from_json(facts.to_json()) == facts


@pytest.mark.parametrize(
    "saved",
    [
        CART.encode("utf-8-sig"),
        CART.encode("latin-1"),
        codecs.BOM_UTF16_LE + CART.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + CART.encode("utf-16-be"),
        CART.replace("\n", "\r\n").encode(),
        CART.replace("\n", "\r").encode(),
        CART.rstrip().encode(),
        CART.replace("\n\n", "\n\f\n").replace("a comment", "a\0comment").encode() + b"\x1a",
        CART.replace("\u00e9", "\\u00e9").replace("Cart()", "\\u0043\\uu0061rt()").encode(),
        CART.replace("/* a", "\\u002f* a").replace("lines */", "lines \\u002a/").encode(),
        CART.replace('"Text', "\\u0022Text").replace("List;", "List\\u003b").encode(),
        CART.replace("    Cart()", "// \\\\u000a { \\u000a Cart()").encode(),
        CART.replace("shop.tax", "shop . /**/ tax").encode(),
        CART.replace("    ", "\t").replace(".add(", " . add (").encode(),
        CART.replace(
            "    int total() {\n",
            "<<<<<<< HEAD\n    int total() {\n||||||| base\n    long t() {\n"
            "=======\n    int sum() {\n>>>>>>> topic\n",
        ).encode(),
    ],
    ids=lambda _: "",
)
def test_the_way_a_file_is_saved_changes_nothing(saved):
    assert read_facts(saved) == read_facts(CART.encode())


@pytest.mark.parametrize(
    ("source", "types", "wmc", "rfc"),
    [
        ("interface A { int K = 1; default void f() { l.each(B::g); } void h(); }", "A", 2, 4),
        ("@interface A { String[] value() default {}; }", "A", 1, 1),
        ("enum A { X(1) { void f() { g(); } }, Y; A(int i) {} void f() {} }", "A", 3, 4),
        ("class A { Runnable r = new B<C>() { public void run() {} }; }", "A", 0, 1),
        ("class A { void f() { class Local { void g() {} } } }", "A", 1, 1),
        ("class A { void f(Record record) { g(A.class); } static { h(); } }", "A", 1, 3),
        ('class A { String s = """\n } "" \\""" f() {\n """; void g() {} }', "A", 1, 1),
        ("record A(@N({1, 2}) int x) { A { check(x); } int y() { return x; } }", "A", 2, 3),
        ("sealed interface A permits B { non-sealed class B implements A {} }", "A A.B", 0, 0),
        ("class A { int f() { return switch (o) { case P(var _) when (b) -> 1; }; } }", "A", 1, 1),
        ("class A extends B { A() { check(); super(); } void f() {} }", "A", 2, 4),
        ("import module java.base; int n; void main() { IO.println(n); }", "", 1, 2),
        ("open module a.b { requires c; }", "", 0, 0),
        ("@N({1}) package a;", "", 0, 0),
        ("class A { void write(byte[] @N ... parts) {} void g() {} void h() {} }", "A", 3, 3),
        ("class A { void f(@N A this, int @N(1) [] a) {} <T> A(T t) {} int g()[] {} }", "A", 3, 3),
        ("class A { @N(a = @M({1}), b = (2)) void f() {} @ a.N int x = 1, y[] = {}; }", "A", 1, 1),
        ("@interface A { boolean v() default 1 == 1; int K = 1; enum E {} }", "A A.E", 1, 1),
        ("enum A { X(() -> { g(); }), Y(new B() { void h() {} }) {},; void f() {} }", "A", 1, 3),
        ("class A { record R<T>(T x) implements I {} R record(R record) {} }", "A A.R", 1, 1),
        ("class A { int[] a = {1} void f() {} }", "A", 1, 1),
        ("class A { void f() { int = ) ; } void g() { h(); } }", "A", 2, 3),
        ("class A { void f() {} void g() { h(", "A", 2, 3),
        ("class A { void f() {} } } class B { void g() {} }", "A B", 2, 2),
        ("class A { void f() {} } /* class B {}", "A", 1, 1),
    ],
)
def test_java_8_to_25_and_syntax_errors(source, types, wmc, rfc):
    facts = read_facts(source.encode())
    assert ([t.name for t in facts.types], facts.wmc, facts.rfc) == (types.split(), wmc, rfc)


@pytest.mark.parametrize("source", [b"", b"\n \n", codecs.BOM_UTF8, b"/* only this */"])
def test_a_file_without_code(source):
    empty = FileFacts(0, 0, 0, 0, "", (), (), (), ())
    assert read_facts(source) == empty


def test_cohesion_is_summed_over_types_and_a_call_is_no_field():
    source = b"""class A { int a, b; int f() { return a; } int g() { return b; } void h() { a(); }
        record R(int x) { int p() { return x; } int q() { return this.x; } }
        interface I { void m(); void n(); } }"""
    assert read_facts(source).lcom == 3 + 0 + 1


@pytest.mark.parametrize(
    ("statements", "calls"),
    [
        ("o = B::new; o = a.C<D<E>>::new; o = F::<G>new; o = new B();", "B C F"),
        ("o = int[]::new; o = B[]::new; o = new C<?>[1]; o = new D[1];", ""),
        ("o = B::<C>g; this.<C>h(); o = super::i;", "g h i"),
        ("o.new B<>(); new @N C(); new <D>E(); new a.@N F<G>();", "B C E F"),
        ("when(o).g(); Thread.yield(); record(o);", "when g yield record"),
        ("o = switch (o) { case B(C(int x), var y) when (x > 0) -> { yield (2); } };", ""),
        ("if (o instanceof B<C>(var x) && g(x)) return;", "g"),
        ("record B(int x) {} class C { C() {} int[] g() throws E { h(); } }", "h"),
        ("@N(a = 1) int x = (int) (y); synchronized (o) { assert (x > 0); } ", ""),
        ('if (o) return"a".g(); else throw(h());', "g h"),
    ],
)
def test_rfc_counts_what_is_called_or_referred_to(statements, calls):
    facts = read_facts(b"class A { void f() { %b } }" % statements.encode())
    assert facts.rfc == 1 + len(calls.split())


@pytest.mark.parametrize(
    ("method", "names_the_field"),
    [
        ("(int x) { h(x); }", False),
        ("(int... x) { h(x); }", False),
        ("(int x) { this.x = x; }", True),
        ("(int x) { A.this.x = x; }", True),
        ("() { int x = 1; h(x); }", False),
        ("() { int a = h(1, 2), x, b; x = 1; }", False),
        ("() { Map<B, List<?>> x; h(x); }", False),
        ("() { int x[] = {}; h(x); }", False),
        ("() { h(x); int x = 1; }", True),
        ("() { { int x = 1; } h(x); }", True),
        ("() { for (int x = 0; x < 1; x++) if (a) { h(x); } else h(x); }", False),
        ("() { for (int x : all) h(x); h(x); }", True),
        ("() { try (var x = h()) { h(x); } catch (B | C x) { h(x); } }", False),
        ("() { try (var x = h()) { } finally { h(x); } }", True),
        ("() { try { } catch (B x) { } h(x); }", True),
        ("() { h(x -> x, (a, x) -> { h(x); }, (x, b) -> x, (int x) -> x); }", False),
        ("() { h(x -> 1, x); }", True),
        ("() { if (o instanceof B x && x.ok()) h(x); }", False),
        ("() { if (o instanceof B x) { } h(x); }", True),
        ("() { if (o instanceof B x) { } else { h(x); } }", True),
        ("() { if ((o instanceof B x) && x.ok()) { h(x); } }", False),
        ("() { if (!(o instanceof B x)) return; h(x); }", False),
        ("() { switch (o) { case B(int x, var y) -> h(x); case C x when x.ok() -> {} } }", False),
        ("() { switch (o) { case B x -> h(x); default -> h(x); } }", True),
        ("() { h(new B() { int x; void i() { h(x); } }); }", False),
        ("() { h(new B() { void i() { h(x); } }); }", True),
        ("() { h(a > x); }", True),
        ("() { int a = 1; h(a, x); }", True),
        ("() { return x; }", True),
        ("(B other) { h(other.x, B.x, B::x, x()); }", False),
        ("(A otherA) { h(otherA.x); }", True),
        ("(Object o) { h(((A) o).x); }", True),
        ("() { h(A.x); }", True),
        ("() { @N(x = 1) int a; x: for (;;) break x; }", False),
    ],
)
def test_lcom_counts_a_field_only_where_no_variable_hides_it(method, names_the_field):
    source = b"class A { Map<B, C> w = new M<B, C>(), x; void f() { x = 1; } void g%b }"
    assert read_facts(source % method.encode()).lcom == (0 if names_the_field else 1)


def test_superclass_loses_annotations_and_arguments():
    source = b"class A<T extends C> extends @N(1) a . B<List<T>> implements D {}"
    assert read_facts(source).types == (("A", "a.B"),)


def test_very_deep_expressions():
    deep = b"(" * 50_000 + b"g()" + b")" * 50_000
    source = b"class A { int x = %s; int f() { return %s; } void h() {} }" % (deep, deep)
    assert counts(read_facts(source)) == (1, 2, 3, 1)


def test_types_past_the_nesting_limit_are_left_out():
    facts = read_facts(b"class A { void f() {} " * 500 + b"}" * 500)
    assert len(facts.types) == facts.wmc == MAX_TYPE_NESTING


PIECES = [*CART.split(" "), "enum E {", "record R(", '"""', "/*", "'", "\\", "\r", "\0", "<", "@"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3)).map(b" ".join))
def test_any_bytes_give_facts(source):
    facts = read_facts(source)
    assert FileFacts.from_json(facts.to_json()) == facts
    assert facts.loc <= len(source.splitlines())
    assert facts.lcom <= facts.wmc * (facts.wmc - 1) // 2
