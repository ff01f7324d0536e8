"""Fuzzes the Java extraction with atheris. Arguments go to libFuzzer.

python -m benchmarks.fuzz_java -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path

import atheris  # type: ignore[import-untyped]

with atheris.instrument_imports(include=["faultcast.mining.languages"]):
    from faultcast.mining.languages.facts import FileFacts
    from faultcast.mining.languages.java.facts import read_facts
    from faultcast.mining.languages.java.language import LANGUAGE as JAVA
    from faultcast.mining.languages.source import SourceFile
    from faultcast.mining.versions.metrics.structure import measure_version

_CLASS = """package a.b; import c.D; import static c.E.*; import module java.base;
/** Doc */ @Note({1, 2}) public class Caf\u00e9<T> extends D.Inner<T> implements F {
  int x, y[] = {1}; // note
  Caf\u00e9() { check(x); super(); }
  <U> U get(String... all) throws G { return x > 0 ? new c.H<>(() -> { y[0]++; }) : D::make; }
  static class Inner extends Caf\u00e9<String> { char c = '\\''; String s = "/* \\" {"; }
}
"""
SEEDS = [
    _CLASS.encode(),
    _CLASS.encode("utf-16"),
    _CLASS.replace("\n", "\r").encode("latin-1"),
    b"enum E { A(1) { void f() { g(); } }, B; E() {} } @interface N { int v() default 1; }",
    b"record R(@N({1}) int x) { R { assert x > 0; } } sealed interface S permits R { int K = 1; }",
    b'int n; void main() { var s = """\n a\\"""\n """; }',
    b"class A { void f() { switch (s) { case R(int _) when n > 0 -> {} default -> g(); } } }",
    b"class A {\n<<<<<<< ours\nvoid f() {\n||||||| base\n=======\nvoid g() {\n>>>>>>> b\n}}\n",
    b"class A extends B {} class B extends A { void f() { try (var x = g()) {} finally {} ",
    b"open module a.b { requires transitive c; exports a.b to d; }",
]
NEIGHBOURS = measure_version({f"{at}.java": read_facts(seed) for at, seed in enumerate(SEEDS)})


def check(source: bytes) -> None:
    facts, file = read_facts(source), SourceFile.of(JAVA, source)
    assert FileFacts.from_json(facts.to_json()) == facts
    assert 0 <= facts.loc <= len(source)
    assert facts.rfc >= facts.wmc
    assert 0 <= facts.lcom <= facts.wmc * (facts.wmc - 1) // 2
    last_line = source.count(b"\n") + 1
    assert all(1 <= span.start <= span.end <= last_line for span in file.functions)
    assert all(1 <= line <= last_line for line in file.tokens().lines)
    assert (NEIGHBOURS.measure_changed("0.java", facts) >= 0).all()


def main() -> None:
    with tempfile.TemporaryDirectory() as corpus:
        for at, seed in enumerate(SEEDS):
            (Path(corpus) / str(at)).write_bytes(seed)
        atheris.Setup([sys.argv[0], "-timeout=10", *sys.argv[1:], corpus], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
