"""What a check says about code that the diff does not show."""

import pytest

import faultcast
from faultcast.mining.evidence.mentions import imports_word

POM = {"pom.xml": "<project><scm></scm></project>\n"}
CART = "src/main/java/shop/Cart.java"


@pytest.fixture
def shown(repo):
    """The checks above the fold, after one replacement in one of the files."""

    def score(files, path, old, new):
        assert old in files[path]
        base = repo.commit("Start", files)
        repo.commit("Go on", {path: files[path].replace(old, new)})
        return faultcast.score(repo.path, base=base, head="HEAD").checks

    return score


def test_a_changed_default_names_only_the_calls_that_rely_on_it(shown):
    files = {
        "net.py": "def fetch(url, retries=3, timeout=5):\n    return get(url, retries, timeout)\n",
        "app.py": "from net import fetch\n\n\n"
        "def named(url):\n    return fetch(url, timeout=1)\n\n\n"
        "def placed(url):\n    return fetch(url, 1, 1)\n\n\n"
        "def relying(url):\n    return fetch(url, 1)\n",
    }
    [check] = shown(files, "net.py", "timeout=5", "timeout=None")
    assert [(place.path, place.function) for place in check.elsewhere] == [("app.py", "relying")]
    assert "`app.py` line 13 (in `relying`)" in check.text


def test_a_changed_constant_names_its_users_but_not_those_of_a_namesake(shown):
    files = {
        "limits.py": "MOST = 10\n",
        "app.py": "from limits import MOST\n\n\ndef cut(items):\n    return items[:MOST]\n",
        "other.py": "MOST = 3\n\n\ndef few(items):\n    return items[:MOST]\n",
    }
    [check] = shown(files, "limits.py", "10", "20")
    assert check.text.endswith("Unchanged users of `MOST` include `app.py` line 5 (in `cut`).")


@pytest.mark.parametrize(
    ("files", "old", "new", "sentence"),
    [
        (
            {CART: "public interface Cart {\n  int size();\n}\n"} | POM,
            "int size();",
            "int size();\n  void clear();",
            "they break until they add `clear`",
        ),
        (
            {"cart.go": "package shop\n\ntype Cart interface {\n\tSize() int\n}\n"},
            "Size() int",
            "Size() int\n\tClear()",
            "they break until they add `Clear`",
        ),
        (
            {"src/lib.rs": "pub fn total(a: u32) -> u32 {\n    a * 2\n}\n"},
            "a: u32",
            "a: u32, fee: u32",
            "may have to change their arguments",
        ),
        (
            {CART: "public class Cart {\n  public void pay() {\n    go();\n  }\n}\n"} | POM,
            "pay() {",
            "pay() throws IOException {",
            "must now handle or declare `IOException`",
        ),
    ],
)
def test_a_library_is_told_what_breaks_outside_it(shown, files, old, new, sentence):
    [check] = shown(files, next(iter(files)), old, new)
    assert sentence in check.text


@pytest.mark.parametrize(
    ("start", "member", "build"),
    [
        ("public interface", "default void clear() {}", POM),
        ("interface", "void clear();", POM),
        ("public interface", "void clear();", {}),
    ],
    ids=["with a default", "not public", "an application"],
)
def test_a_new_method_that_breaks_nothing_outside_is_not_said_to(shown, start, member, build):
    files = {CART: f"{start} Cart {{\n  int size();\n}}\n"} | build
    checks = shown(files, CART, "int size();", f"int size();\n  {member}")
    assert not any("other projects" in check.text for check in checks)


def test_a_shared_function_names_the_callers_that_the_change_leaves_alone(shown):
    files = {
        "text.py": "def tidy(a):\n    if len(a) > 9:\n        return a[:9]\n    return a\n",
        "app.py": "from text import tidy\n\n\ndef title(a):\n    return tidy(a)\n\n\n"
        "def label(a):\n    return tidy(a)\n",
        "tests/test_text.py": "from text import tidy\n\n\ndef test_tidy():\n    tidy('')\n",
    }
    [check] = shown(files, "text.py", "> 9", ">= 9")
    assert check.text.endswith(
        "Unchanged callers of `tidy` include "
        "`app.py` line 5 (in `title`) and `app.py` line 9 (in `label`)."
    )


def test_the_only_caller_is_not_named(shown):
    files = {
        "text.py": "def tidy(a):\n    if len(a) > 9:\n        return a[:9]\n    return a\n",
        "app.py": "from text import tidy\n\n\ndef title(a):\n    return tidy(a)\n",
    }
    [check] = shown(files, "text.py", "> 9", ">= 9")
    assert "title" not in check.text


@pytest.mark.parametrize("module", ["%s", "#[cfg(test)]\nmod tests {\n%s}\n"])
def test_a_new_test_inside_a_rust_file_counts_as_a_test(repo, module):
    code = "pub fn half(a: u32) -> u32 {\n    a / %d\n}\n"
    base = repo.commit("Start", {"src/lib.rs": code % 3})
    test = "    #[test]\n    fn halves() {\n        assert_eq!(half(4), 2);\n    }\n"
    repo.commit("Go on", {"src/lib.rs": code % 2 + module % test})
    report = faultcast.score(repo.path, base=base, head="HEAD")
    assert report.tests_changed and [test.path for test in report.tests] == ["src/lib.rs"]


def test_a_module_is_not_taken_for_one_whose_name_ends_like_it():
    assert imports_word(b"import data from '../env/data.js'", "data")
    assert not imports_word(b"import FormData from 'form-data'", "data")


def test_a_deleted_file_is_told_with_the_public_type_that_goes(repo):
    cart = "public class Cart {\n  int size() {\n    return count(items);\n  }\n}\n"
    base = repo.commit("Start", {CART: cart} | POM)
    repo.commit("Go on", {CART: None})
    [check] = faultcast.score(repo.path, base=base, head="HEAD").checks
    assert check.text.startswith(
        "The file is deleted, with its 5 lines. If other projects use `Cart`"
    )


@pytest.mark.parametrize(("modifier", "is_public"), [("default", True), ("private", False)])
def test_a_method_of_an_interface_is_public_without_saying_so(shown, modifier, is_public):
    method = f"  {modifier} int size() {{\n    return count(items());\n  }}\n"
    files = {CART: f"public interface Cart {{\n{method}  void clear();\n}}\n"} | POM
    texts = [check.text for check in shown(files, CART, method, "")]
    assert any("If other projects use `size`" in text for text in texts) is is_public


@pytest.mark.parametrize(
    ("root", "is_public"),
    [
        ("pub mod shop;", True),
        ("mod shop;", False),
        ("pub(crate) mod shop;", False),
        ("mod shop;\npub use shop::cart::*;", True),
    ],
)
def test_a_rust_function_is_public_only_if_its_modules_are(shown, root, is_public):
    function = "pub fn size() -> u32 {\n    count(items())\n}\n"
    files = {"src/lib.rs": root + "\n", "src/shop/mod.rs": "pub mod cart;\n"}
    files["src/shop/cart.rs"] = function + "pub fn clear() {}\n"
    texts = [check.text for check in shown(files, "src/shop/cart.rs", function, "")]
    assert any("If other projects use `size`" in text for text in texts) is is_public


def test_a_new_case_among_the_data_of_the_tests_is_a_changed_test(repo):
    base = repo.commit("Start", {"tidy.py": "def tidy(a):\n    return a[:9]\n"})
    repo.commit(
        "Go on", {"tidy.py": "def tidy(a):\n    return a\n", "tests/data/long.py": "a = 1\n"}
    )
    assert faultcast.score(repo.path, base=base, head="HEAD").tests_changed


@pytest.mark.parametrize(("other", "is_open"), [("Name", True), ("name", False)])
def test_a_go_interface_with_an_unexported_method_has_no_outside_implementers(
    shown, other, is_open
):
    files = {"cart.go": f"package shop\n\ntype Cart interface {{\n\t{other}() string\n}}\n"}
    texts = [check.text for check in shown(files, "cart.go", "\n}", "\n\tSize() int\n}")]
    assert any("If other projects" in text for text in texts) is is_open


def test_a_kotlin_extension_is_called_only_where_it_is_imported(shown):
    call = "package {0}\nimport shop.Cart\n{1}fun {0}(cart: Cart) {{\n  cart.fill(1)\n}}\n".format
    files = {
        "shop/Cart.kt": "package shop\nclass Cart\n",
        "dsl/Fill.kt": "package dsl\nimport shop.Cart\n"
        "fun Cart.fill(a: Int) {\n  if (a > 9) stop()\n}\n",
        "one/One.kt": call("one", "import dsl.fill\n"),
        "two/Two.kt": call("two", "import dsl.*\n"),
        "far/Far.kt": call("far", ""),
    }
    [check] = shown(files, "dsl/Fill.kt", "> 9", ">= 9")
    assert "One.kt" in check.text and "Two.kt" in check.text and "Far.kt" not in check.text
