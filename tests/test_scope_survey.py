"""Which files manifests and imports set apart from the product."""

import json
import random

import pytest

import faultcast
from faultcast.mining.git.repository import open_repository
from faultcast.mining.scope.production import Scope
from faultcast.mining.scope.survey import survey
from faultcast.mining.support.cache import Cache
from faultcast.syntax.languages.skipping import SkipReason

CODE = "export const a = 1\n"


def npm(name, **fields):
    return json.dumps({"name": name, **fields})


def pom(name, inside=""):
    parent = "<parent><artifactId>all</artifactId></parent>"
    return f"<project>{parent}<artifactId>{name}</artifactId>{inside}</project>"


def needs(name):
    return f"<dependencies><dependency><artifactId>{name}</artifactId></dependency></dependencies>"


INTERNAL = "<properties><internal>true</internal></properties>"
TRIES = {"private": True, "devDependencies": {"lib": "workspace:*"}}
# For each build tool: the files of the product, and all the others.
PROJECTS = {
    "npm": (
        {
            "packages/lib/src/index.ts": "import '../../inlined/a'\nimport '../tools/a'\n",
            "packages/lib/tools/a.ts": CODE,
            "packages/inlined/a.ts": CODE,
            "packages/server/a.ts": CODE,
            "packages/worker/a.ts": CODE,
            "packages/fixtures/a.ts": CODE,
            "packages/bare/a.ts": CODE,
        },
        {
            "package.json": npm("all", private=True, workspaces=["packages/*"]),
            "play.ts": CODE,
            "scripts/release.ts": CODE,
            "packages/lib/package.json": npm("lib", files=["dist"]),
            "packages/lib/scripts/build.ts": CODE,
            "packages/inlined/package.json": npm("inlined", **TRIES),
            "packages/sizes/package.json": npm("sizes", **TRIES),
            "packages/sizes/a.ts": CODE,
            "packages/site/package.json": npm(
                "site", private=True, scripts={"start": "x"}, dependencies={"vitepress": "1"}
            ),
            "packages/site/a.ts": CODE,
            "packages/server/package.json": npm("server", scripts={"start": "x"}, **TRIES),
            "packages/worker/package.json": npm(
                "worker", private=True, dependencies={"lib": "*", "fixtures": "*", "pg": "8"}
            ),
            "packages/fixtures/package.json": npm("fixtures", private=True),
            "packages/bare/package.json": npm("bare", private=True),
            "packages/broken/package.json": "[",
        },
    ),
    "maven": (
        dict.fromkeys(["core/src/main/java/A.java", "service/src/main/java/B.java"], ""),
        {
            "pom.xml": "<project><packaging>pom</packaging><build><plugins><plugin>"
            "<artifactId>maven-deploy-plugin</artifactId><configuration><skip>${internal}</skip>"
            "</configuration></plugin></plugins></build></project>",
            "core/pom.xml": pom("core"),
            "service/pom.xml": pom("service", INTERNAL + needs("core")),
            "test-shrinker/pom.xml": pom("test-shrinker", INTERNAL),
            "test-shrinker/src/main/java/C.java": "",
            "metrics/pom.xml": pom("metrics", INTERNAL + needs("jmh-core")),
            "metrics/src/main/java/D.java": "",
        },
    ),
    "gradle": (
        dict.fromkeys(["app/src/main/kotlin/A.kt", "speed-test/src/main/kotlin/B.kt"], ""),
        {
            "app/build.gradle.kts": "plugins { application }\nimplementation(projects.speedTest)\n"
            'testImplementation(project(":core:testing"))',
            "speed-test/build.gradle.kts": "",
            "core/testing/build.gradle.kts": "",
            "core/testing/src/main/kotlin/C.kt": "",
        },
    ),
    "cargo": (
        {"lib/src/lib.rs": "#[cfg(test)]\nmod tests;\n", "server/src/main.rs": ""},
        {
            "lib/Cargo.toml": '[package]\nname = "lib"\n',
            "lib/src/tests.rs": "",
            "server/Cargo.toml": '[package]\nname = "server"\npublish = false\n',
            "xtask/Cargo.toml": '[package]\nname = "xtask"\npublish = false\n',
            "xtask/src/main.rs": "",
        },
    ),
    "dotnet": (
        {"Shop/A.cs": ""},
        {
            "Shop/Shop.csproj": "<Project><IsPackable>false</IsPackable></Project>",
            "Checks/Checks.csproj": "<Project><IsTestProject>true</IsTestProject></Project>",
            "Checks/B.cs": "",
        },
    ),
    "python": (
        {"shop/__init__.py": "", "tools/__init__.py": ""},
        {
            "pyproject.toml": '[build-system]\n[project]\nname = "shop"\n',
            "docs/conf.py": "",
            "scripts/release.py": "",
        },
    ),
    "helpers": (
        {
            "src/cart.ts": "import './ab-test-groups'\n",
            "src/ab-test-groups.ts": CODE,
            "pages/test-results.tsx": CODE,
        },
        {
            "src/cart.test.ts": "import './cart.test-helpers'\nimport './ab-test-groups'\n",
            "src/cart.test-helpers.ts": CODE,
            "src/test-utils.tsx": "import { render } from '@testing-library/react'\n",
            "src/setupTests.ts": "beforeEach(() => {})\n",
            "pages/test-results.test.tsx": "import './test-results'\n",
            "internal/testutil/a.go": 'package testutil\nimport "testing"\n',
        },
    ),
}


@pytest.mark.parametrize("tool", PROJECTS)
def test_the_product_is_what_manifests_and_imports_say(repo, tool):
    product, others = PROJECTS[tool]
    files = product | others
    repo.commit("Start", files)
    repo.commit("Edit every file", {path: f"{text}\n\n" for path, text in files.items()})
    cold, warm = (faultcast.score(repo.path, base="HEAD~1") for _ in range(2))
    assert {file.path for file in cold.files} == set(product)
    assert warm == cold


def test_only_the_base_branchs_manifests_judge(repo):
    product, others = PROJECTS["npm"]
    repo.commit("Start", product | others)
    edited = dict.fromkeys(["packages/bare/a.ts", "packages/sizes/a.ts"], "export const b = 2\n")
    repo.commit("Edit", edited | {"packages/bare/package.json": npm("bare", **TRIES)})
    report = faultcast.score(repo.path, base="HEAD~1")
    assert [file.path for file in report.files] == ["packages/bare/a.ts"]
    assert [(file.path, file.why) for file in report.skipped] == [
        ("packages/sizes/a.ts", "not published")
    ]


def test_a_new_helper_for_tests_is_not_scored(repo):
    product, others = PROJECTS["helpers"]
    repo.commit("Start", product)
    repo.commit("Add tests", others)
    assert faultcast.score(repo.path, base="HEAD~1").files == []


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("A.java", b"/**\n * Walks the tree that is\n * generated by the ANTLR parser.\n */\n"),
        ("a.py", b"# Walks the tree generated by the ANTLR parser.\n"),
        ("a.go", b"// Package a wraps the client\n// generated from the OpenAPI file.\n"),
    ],
)
def test_a_sentence_about_generated_things_marks_no_file(repo, path, header):
    repo.commit("Start")
    repo.commit("Add", {path: header})
    assert [file.path for file in faultcast.score(repo.path, base="HEAD~1").files] == [path]


def test_a_cached_survey_follows_an_edit_to_a_manifest(repo, tmp_path):
    cache = Cache(tmp_path / "cache")
    files = {
        "src/a.ts": CODE,
        "package.json": npm("lib", files=["src"]),
        "packages/playground/a.ts": CODE,
    }
    manifest = "packages/playground/package.json"
    commits = [
        repo.commit("Start", files | {manifest: npm("sizes", **TRIES)}),
        repo.commit("Edit the code", {"src/a.ts": CODE * 2}),
        repo.commit("Publish it", {manifest: npm("sizes", files=["a.ts"])}),
    ]
    with open_repository(repo.path) as repository:
        scopes = [survey(repository, commit, Scope(), cache) for commit in commits]
    reasons = [scope.skip_reason("packages/playground/a.ts") for scope in scopes]
    assert reasons == [SkipReason.UNPUBLISHED, SkipReason.UNPUBLISHED, None]


# Each file's possible contents. None deletes it.
VERSIONS = {
    "package.json": [npm("shop"), npm("shop", exports="./lib/mock.js"), None],
    ".gitattributes": ["", "lib/old.js linguist-vendored\n"],
    "lib/cart.js": ["a()\n", "b()\n", "import '../test/data.js'\n", "import './mock.js'\n"],
    "lib/old.js": ["a()\n", "b()\n"],
    "lib/mock.js": ["a()\n", "import 'vitest'\n", None],
    "test/data.js": [
        "a()\n",
        "// Code generated by a tool. DO NOT EDIT.\n",
        "import './more.js'\n",
    ],
    "test/more.js": ["a()\n", None],
    "test/cart.test.js": ["a()\n", "import '../lib/mock.js'\n"],
}


def test_a_survey_that_is_carried_over_equals_a_new_one(repo, tmp_path):
    choose, cache = random.Random(3).choice, Cache(tmp_path / "cache")
    files = {path: versions[0] for path, versions in VERSIONS.items()}
    commits = [repo.commit("Start", files)]
    while len(commits) < 40:
        path = choose(list(VERSIONS))
        if (content := choose(VERSIONS[path])) != files[path]:
            files[path] = content
            commits.append(repo.commit("Edit", {path: content}))
    with open_repository(repo.path) as repository:
        carried, new = (
            [survey(repository, commit, Scope(), kept) for commit in commits]
            for kept in (cache, Cache())
        )
    assert carried == new and len(set(new)) > 4


def test_a_survey_of_a_commit_that_is_gone_is_not_carried_over(repo, tmp_path):
    cache, files = Cache(tmp_path / "cache"), {"test/data.js": "a()\n"}
    head = repo.commit("Start", files | {"cart.js": "import './test/data.js'\n"})
    with open_repository(repo.path) as repository:  # Its own commits go when it is closed.
        survey(repository, repository.commit_tree(repository.write("mktree"), []), Scope(), cache)
    with open_repository(repo.path) as repository:
        assert survey(repository, head, Scope(), cache).used == ("test/data.js",)
