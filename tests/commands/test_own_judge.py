"""A change cannot excuse its own files, and what is not scored is named."""

import json

import pytest

import faultcast
from tests.support.shop import ACCOUNT, SOURCE, risky

TS = "export function allow(user) {\n  return user.age > 17\n}\n"
PY = "def allow(user):\n    return user.age > 17\n"
GO = "package shop\n\nfunc Allow(age int) bool {\n\treturn age > 17\n}\n"
C = "int allow(int age) {\n  return age > 17;\n}\n"
# Each excused file, with its text, a production file, and the line with which that file uses it.
EXCUSED = {
    "src/auth/auth.config.ts": (TS, "src/a.ts", "import { allow } from './auth/auth.config'"),
    "src/features/speed-test/run.ts": (TS, "src/b.ts", "import './features/speed-test/run'"),
    "src/billing/setup.py": (PY, "src/billing/a.py", "from . import setup"),
    "src/billing/tax.py": (f"# @generated\n{PY}", "src/billing/b.py", "from .tax import allow"),
    "shop/examples/pay.go": (GO, "main.go", 'import "acme.test/shop/examples"'),
    "shop/tax.go": (f"// @generated\n{GO}", "shop/a.go", "package shop\n\nvar ok = Allow(1)"),
    "src/pay_test.rs": ("pub fn allow() {}\n", "src/lib.rs", "mod pay_test;"),
    "src/pay_test.h": (C, "src/a.c", '#include "pay_test.h"'),
    "src/tax.c": (f"// @generated\n{C}", "src/b.c", "int b() { return allow(1); }"),
    "src/main/java/examples/Pay.java": (
        f"// @generated\n{risky('Pay', 1)}",
        "src/main/java/A.java",
        "class A { Pay pay; }",
    ),
    "src/main/kotlin/Tax.kt": (
        "// @generated\nfun rate(): Int = 1\n",
        "src/main/kotlin/B.kt",
        "val b = rate()",
    ),
    "src/Shop/SpeedTests.cs": (
        "class SpeedTests {}\n",
        "src/Shop/C.cs",
        "class C { SpeedTests s; }",
    ),
}
FILES = {path: text for path, (text, _, _) in EXCUSED.items()}
USERS = {user: f"{line}\n" for _, user, line in EXCUSED.values()}


@pytest.fixture
def shop(repo):
    repo.commit("Start", {ACCOUNT: SOURCE, "go.mod": "module acme.test\n"})
    return repo


def last(repo):
    return faultcast.score(repo.path, base="HEAD~1", head="HEAD")


def scored(report):
    return {file.path for file in report.files}


def said(report):
    return {file.path: file.reason for file in report.unassessed}


def test_a_new_file_that_only_its_name_or_header_excuses_is_named(shop):
    shop.commit("Add", FILES)
    report = last(shop)
    assert (scored(report), said(report).keys(), report.has_news) == (set(), FILES.keys(), True)
    assert said(report)["src/billing/tax.py"].endswith("marks it as generated code")


def test_a_renamed_file_that_was_left_out_before_is_not_called_new(shop):
    shop.commit("Add", {"eslint.config.js": TS})
    shop.commit("Rename", {"eslint.config.js": None, "eslint.config.cjs": TS})
    report = last(shop)
    assert (said(report), [file.path for file in report.skipped]) == ({}, ["eslint.config.cjs"])


def test_it_is_scored_where_production_code_uses_it(shop):
    shop.commit("Add", FILES | USERS)
    assert (scored(last(shop)), said(last(shop))) == ({*FILES, *USERS}, {})
    named = [path for path, text in FILES.items() if "@generated" not in text]
    shop.commit("Edit", {path: f"{FILES[path]}\n{FILES[path]}" for path in named})
    assert scored(last(shop)) == set(named)


def test_it_is_scored_where_unchanged_code_already_names_it(shop):
    shop.commit("Prepare", USERS)
    shop.commit("Add", {"src/auth/auth.config.ts": TS})
    assert scored(last(shop)) == {"src/auth/auth.config.ts"}


def test_real_tests_and_files_in_the_base_branchs_own_folders_need_no_mention(shop):
    shop.commit("Prepare", {"tests/old.py": PY, "vendor/old.js": TS})
    files = {"tests/helper.py": PY, "vendor/zip/new.js": TS, "shop/pay_test.go": GO}
    files["src/pay.test.ts"] = "it('pays', () => {\n  expect(pay()).toBe(1)\n})\n"
    shop.commit("Add", files | {"src/a.js": "import '../vendor/zip/new'\n"})
    assert (scored(last(shop)), said(last(shop))) == ({"src/a.js"}, {})


def test_an_extension_counts_in_any_case(shop):
    files = {"Pay.CPP": C, "tax.C": C, "pay.PY": PY, "Cart.Java": risky("Cart", 1)}
    shop.commit("Add", files)
    assert scored(last(shop)) == set(files)


def test_a_link_in_the_place_of_production_code_trips_the_gate(shop):
    shop.commit("Prepare", {"pay.py": PY, "real.py": PY, "notes.txt": PY})
    (shop.path / "pay.py").unlink()
    for link, target in {"pay.py": "notes.txt", "tax.py": "notes.txt", "b.py": "real.py"}.items():
        (shop.path / link).symlink_to(target)
    shop.commit("Link")
    gated = {file.path: file.trips_gate for file in last(shop).unassessed}
    assert gated == {"pay.py": True, "tax.py": True, "b.py": False}


def test_committed_conflict_markers_trip_the_gate_unless_they_are_text(shop):
    markers = "<<<<<<< HEAD\nA = 1\n=======\nA = 2\n>>>>>>> topic\n"
    shop.commit("Add", {"a.py": markers, "b.py": f'SAMPLE = """\n{markers}"""\n'})
    assert said(last(shop)) == {"a.py": "holds conflict markers"}
    assert last(shop).gate_problem(1)


@pytest.mark.parametrize("text", ["", "// Later.\n" * 9, "class Empty {\n  void test() {}\n}\n"])
def test_empty_tests_do_not_lower_a_risk(shop, text):
    shop.commit("Add the cart", {"src/main/java/Cart.java": risky("Cart")})
    alone = last(shop).risk
    names = ["Cart", *(f"Other{number}" for number in range(40))]
    shop.commit("Add the cart", {f"src/test/java/{name}Test.java": text for name in names}, days=0)
    shop.git("reset", "--soft", "HEAD~2")
    shop.commit("Add the cart", days=0)
    assert last(shop).risk == alone


def test_code_and_settings_are_not_taken_for_documents(shop):
    others = ["NoticeBoard.vue", "LicenseManager.swift", "changes.sql", "src/docs/Editor.vue"]
    others += ["authors.json", "notice.html", "requirements-dev.txt", "requirements/base.txt"]
    documents = ["LICENSE", "LICENSE-MIT", "COPYING.LESSER", "CHANGES.md", "docs/site.css"]
    shop.commit("Add", dict.fromkeys(others + documents, "text\n"))
    assert said(last(shop)).keys() == set(others)


def test_a_deleted_test_is_said_and_a_moved_one_is_not(shop):
    shop.commit("Prepare", {"tests/test_a.py": PY, "tests/test_b.py": "B = 1\n" * 9})
    moved = {"tests/test_b.py": None, "tests/unit/test_b.py": "B = 1\n" * 9}
    shop.commit("Tidy", {"tests/test_a.py": None} | moved)
    assert (said(last(shop)), last(shop).has_news) == (
        {"tests/test_a.py": "test file deleted"},
        True,
    )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("tests/test_a.py", "tests/unit/test_a.py", None),
        ("tests/a_test.rb", "tests/b_test.rb", "test file deleted or renamed"),
        ("tests/test_a.py", "tests/test_b.py", "test file deleted"),
    ],
)
def test_a_test_that_may_have_moved_with_many_edits_is_not_called_deleted(shop, old, new, reason):
    shop.commit("Prepare", {old: PY})
    shop.commit("Tidy", {old: None, new: "B = 1\n" * 9})
    assert said(last(shop)).get(old) == reason


# § stands for the version.
MANIFESTS = {
    "package.json": '{"version": "§.0", "dependencies": {"lib": "^§.0"}}',
    "pom.xml": "<project><groupId>shop</groupId><properties><v>§</v></properties><dependencies>"
    "<dependency><groupId>other</groupId><artifactId>lib</artifactId><version>${v}</version>"
    "</dependency></dependencies></project>",
    "app/build.gradle.kts": 'version = "§"\ndependencies { api("other:lib:§") }',
    "gradle/libs.versions.toml": '[versions]\nlib = "§"\n',
    "pyproject.toml": '[project]\nversion = "§"\ndependencies = ["lib[fast]>=§"]\n',
    "requirements.txt": "lib==§\n",
    "Cargo.toml": '[dependencies]\nlib = { version = "§" }\n',
    "Shop.csproj": '<Project><PackageReference Include="lib" Version="§" /></Project>',
    "go.mod": "module acme.test\n\nrequire (\n\tlib/v2 v§.0\n)\n",
    "conanfile.txt": "[requires]\nlib/§\n",
    "vcpkg.json": '{"dependencies": ["zip", {"name": "lib", "version>=": "§"}]}',
}


def test_a_new_major_version_of_a_dependency_is_said(shop):
    reports = []
    for version in ("2.1", "2.9", "3.0"):
        shop.commit(
            "Update", {path: text.replace("§", version) for path, text in MANIFESTS.items()}
        )
        reports.append(last(shop))
    assert (reports[1].has_news, reports[2].has_news) == (False, True)
    assert said(reports[2]) == dict.fromkeys(MANIFESTS, "new major version: `lib` goes from 2 to 3")


def test_each_lists_the_changes_that_touch_a_path(shop, faultcast, monkeypatch):
    first, _ = (shop.commit("Add", {path: PY}) for path in ("cart/a.py", "cartography/a.py"))
    monkeypatch.chdir(shop.path)
    for arguments in (["cart"], ["cart/a.py"], [shop.path, "cart/"], ["gone.py", "cart/*.py"]):
        out = faultcast("score", "--each", "--base=HEAD~2", "--format=json", "--", *arguments).out
        assert [json.loads(line)["head"] for line in out.splitlines()] == [first]
    assert "whole change is scored, not only cart" in faultcast("score", "--", "cart").err
