"""Stack traces as each runtime prints them, with paths from another machine."""

import pytest

from faultcast.bot.commands.score import Scoring
from faultcast.mining.git.repository import open_repository
from faultcast.mining.suspects.traces import locate, printed_frames
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from tests.contracts.test_languages import SAMPLES
from tests.support.repo import RepoBuilder

# Each has a library's frame first, and then `take` and `restock`. No line number is right.
TRACES = {
    "java": """java.lang.IllegalStateException: wrapped
\tat app//shop.Shelf.restock(Shelf.java:90)
\tat other.Shelf.take(Shelf.java:9)
Caused by: java.lang.NullPointerException
\tat java.base/java.util.Objects.requireNonNull(Objects.java:233)
\tat shop.Shelf.take(Shelf.java:70) ~[shop-1.0.jar:1.0]
\t... 3 more""",
    "kotlin": """\tat kotlin.collections.CollectionsKt.first(_Collections.kt:214)
\tat shop.Shelf.take$default(Shelf.kt:70)
\tat shop.Shelf$restock$1.invokeSuspend(Shelf.kt:90)""",
    "python": """Traceback (most recent call last):
  File "C:\\Program Files\\Python\\Lib\\site-packages\\shop\\shelf.py", line 90, in restock
    self.take(items, 3)
  File "/opt/venv/lib/python3.12/site-packages/shop/shelf.py", line 70, in take
    record(items, count)
  File "/opt/venv/lib/python3.12/site-packages/other/shelf.py", line 9, in take
ValueError: no""",
    "javascript": """TypeError: x is not a function
    at Module._load (node:internal/modules/cjs/loader.js:1:2)
    at Shelf.take (/srv/app/node_modules/shop/web/shelf.js:70:11)
restock@https://example.com/web/shelf.js?v=3:90:5""",
    "typescript": """    at record (file:///home/ci/app/web/store.ts:4:2)
    at Shelf.take (/home/ci/app/dist/shelf.js:70:11)
 \u276f restock web/shelf.ts:90:3""",
    "go": """goroutine 1 [running]:
runtime.gopanic({0x1})
\t/usr/local/go/src/runtime/panic.go:770 +0x132
example.com/app/shop.(*Shelf).take(0xc000012345, {0x0, 0x0}, 0x3)
\t/go/pkg/mod/example.com/app@v1.2.0/shop/shelf.go:70 +0x1d
example.com/app/shop.restock(...)
\t/home/ci/app/shop/shelf.go:90""",
    "csharp": """   at System.Linq.Enumerable.First[TSource](IEnumerable`1 source)
   at Shop.Shelf.take(List`1 items, Int32 limit) in D:\\a\\1\\src\\Shop\\Shelf.cs:line 70
   at Shop.Shelf.<restock>d__4.MoveNext()""",
    "c": """    #0 0x7f1 in memcpy ../sysdeps/memmove.c:12
    #1 0x4f2 in take /build/src/shelf.c:70:5
==12==    by 0x4005: restock (shelf.c:90)""",
    "cpp": """#0  0x00007f in std::vector<int>::at (this=0x1) at /usr/include/c++/vector.h:1
#1  0x000055 in shop::Shelf::take (this=0x7, limit=3) at ../src/shelf.cpp:70
#2  0x000056 in shop::restock (store=...) at ../src/shelf.cpp:90""",
    "rust": """stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/90b35a62/library/core/src/panicking.rs:74:14
   1: shop::shelf::Shelf::take
             at ./src/shelf.rs:70:9
   2: shop::shelf::restock::{{closure}}
             at /home/ci/.cargo/registry/src/index/shop-1.0.0/src/shelf.rs:90:5""",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    repo = RepoBuilder(tmp_path_factory.mktemp("samples"))
    head = repo.commit("Start", {SAMPLES[it].path: SAMPLES[it].code for it in TRACES})
    with open_repository(repo.path) as repository:
        yield Scoring(repository, load_model(BUILTIN)).cursor_at(head).view(head)


@pytest.mark.parametrize("language", TRACES)
@pytest.mark.parametrize("prefix", ["", "2026-01-02T03:04:05.678Z "])
def test_the_repositorys_frames_are_found_innermost_first(view, language, prefix):
    path = SAMPLES[language].path
    text = "".join(f"{prefix}{line}\r\n" for line in TRACES[language].splitlines())
    found = locate(view, printed_frames(text), [path])
    assert [(it.number, it.path, it.function) for it in found] == [
        (2, path, "take"),
        (3, path, "restock"),
    ]


def test_a_line_alone_names_its_function(view):
    sample = SAMPLES["rust"]
    text = f"thread 'main' panicked at src/shelf.rs:{sample.line_of('count += 1')}:5:"
    assert [it.function for it in locate(view, printed_frames(text), [sample.path])] == ["take"]
