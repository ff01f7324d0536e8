import pytest

import faultcast
from faultcast.mining.scope.production import Scope, read_attributes
from faultcast.syntax.languages.generated import looks_generated
from faultcast.syntax.languages.registry import language_of

REASONS = {
    None: [
        "A.java",
        "src/A.java",
        "src/org/acme/Parser.java",
        "src/java/org/acme/test/Harness.java",
        "src/java/main/org/acme/Server.java",
        "core/src/main/java/org/acme/test/TestRunner.java",
        "core/src/main/java/org/acme/build/generated_by/Builder.java",
        "src/main/java/vendor/Invoice.java",
        "src/main/java11/org/acme/Client.java",
        "app/src/main/java/com/example/demo/MainActivity.java",
        "app/src/debug/java/com/example/Flags.java",
        "spring-test/src/main/java/org/acme/MockMvc.java",
        "subprojects/testng/src/main/java/org/acme/Listener.java",
        "src/com/acme/Contest.java",
        "src/com/acme/Testament.java",
        "src/main/java/caf\udce9 \t/Latest.java",
        "src/it/acme/Fattura.java",
        "src/main/java/it/acme/Fattura.java",
        "com/acme/thirdparty/StripeClient.java",
        "src/main/java/com/acme/thirdparty/StripeClient.java",
        "test-results-service/src/main/java/com/acme/Upload.java",
        "src/main/kotlin/A.kt",
        "src/it/acme/Fattura.kt",
        "src/jvmMain/kotlin/com/acme/thirdparty/Stripe.kt",
        "test-results-service/app/upload.py",
        "acme/thirdparty/stripe_client.py",
        "acme/contest.py",
        "acme/latest.py",
        "acme/testing/client.py",
        "test-results-service/src/upload.ts",
        "packages/test-results-services/src/upload.ts",
        "src/thirdparty/stripe.ts",
        "src/vendor/invoice.js",
        "src/build/plan.js",
        "src/latest.js",
        "test-results-service/main.go",
        "internal/thirdparty/stripe.go",
        "pkg/attest.go",
        "src/Acme.TestResults/Upload.cs",
        "src/Acme/ThirdParty/StripeClient.cs",
        "Acme/ThirdParty/StripeClient.cs",
        "src/Acme/Contest.cs",
        "src/Acme.Contests/Entry.cs",
        "src/contest.c",
        "src/build/plan.cpp",
        "src/external/api.h",
        "src/attest.rs",
        "src/target/mod.rs",
        "src/thirdparty/stripe.rs",
    ],
    "test": [
        "src/test/java/org/acme/Helper.java",
        "src/test/kotlin/Helper.kt",
        "app/src/androidTest/java/com/example/Robot.java",
        "app/src/testDebug/java/com/example/Robot.java",
        "core/src/testFixtures/java/org/acme/Fake.java",
        "core/src/integration-test/java/org/acme/Fake.java",
        "core/src/it/simple/src/main/java/App.java",
        "core/src/test/resources/project/src/main/java/App.java",
        "src/testcases/org/acme/Helper.java",
        "acme-integration-tests/src/main/java/org/acme/Helper.java",
        "testsuite-osgi/src/main/java/org/acme/Helper.java",
        "src/org/acme/tests/Helper.java",
        "src/org/acme/ParserTest.java",
        "TestParser.java",
        "src/commonTest/kotlin/Fake.kt",
        "tests/helper.py",
        "acme/test_shelf.py",
        "acme/conftest.py",
        "src/shelf.spec.ts",
        "src/shelf.test.jsx",
        "src/__mocks__/fs.js",
        "cypress/login.js",
        "shop/shelf_test.go",
        "shop/testdata/a.go",
        "Acme.UnitTests/Helper.cs",
        "Acme.Tests.Core/Helper.cs",
        "src/Acme/ShelfTests.cs",
        "db/db_test.cc",
        "test/run.c",
        "tests/api.rs",
        "src/shelf/tests.rs",
    ],
    "generated": [
        "target/generated-sources/antlr/org/acme/Lexer.java",
        "app/build/generated/source/r/R.java",
        "gen/com/example/R.java",
        "core/src/main/thrift-gen-java/org/acme/Call.java",
        "src/main/java/org/acme/generated/Tables.java",
        "api/shop_pb2.py",
        "dist/app.js",
        "web/app.min.js",
        "api/shop.pb.go",
        "api/zz_generated.deepcopy.go",
        "Acme/Form.Designer.cs",
        "Acme/obj/Debug/Info.cs",
        "src/shop.pb.h",
        "target/debug/out.rs",
    ],
    "vendored": [
        "third_party/zip/src/main/java/Zip.java",
        ".mvn/wrapper/MavenWrapperDownloader.java",
        "src/main/java/org/acme/shaded/org/other/Queue.java",
        "thirdparty/zip/Zip.java",
        "acme/_vendor/six.py",
        ".venv/lib/six.py",
        "web/node_modules/a/index.js",
        "vendor/zip/zip.go",
        "cmd/vendor/zip/zip.go",
        "deps/lua/lapi.c",
        "third-party/gtest.cc",
        "src/third_party/zlib/zutil.c",
    ],
    "example": ["examples/src/main/java/Echo.java", "src/main/java/org/acme/examples/Echo.java"],
    "benchmark": ["src/jmh/java/Speed.java", "jmh-benchmarks/src/main/java/Speed.java"],
    "descriptor": [
        "src/main/java/module-info.java",
        "src/main/java/a/package-info.java",
        "setup.py",
        "src/types.d.ts",
        "vite.config.ts",
        "Acme/AssemblyInfo.cs",
    ],
    "language": ["app/models/shelf.rb", "core/src/main/scala/A.scala"],
    "not source": [
        "pom.xml",
        "java",
        "build.gradle.kts",
        "A.java/notes.txt",
        "src/main/resources/archetype/App.java",
    ],
}


@pytest.mark.parametrize(
    ("path", "reason"), [(path, reason) for reason, paths in REASONS.items() for path in paths]
)
def test_default_reasons(path, reason):
    assert Scope().skip_reason(path) == reason


@pytest.mark.parametrize(
    "glob",
    ["old", "old/", "**/old/**", "a/old", "/a/old/", "./a/old", "A*.java", "a/{old,new}/*.java"],
)
def test_globs_read_as_in_gitignore(glob):
    scope = Scope(exclude=(glob,))
    assert scope.skip_reason("a/old/A.java") == "excluded"
    assert scope.skip_reason("a/bold/B.java") is None


def test_exclude_beats_include_which_beats_the_defaults():
    scope = Scope(include=("test-kit/**",), exclude=("Old*.java",))
    assert scope.is_included("test-kit/KitTest.java")
    assert not scope.is_included("test/Kit.java")
    assert scope.skip_reason("test-kit/KitTest.java") is None
    assert scope.skip_reason("test-kit/OldKit.java") == "excluded"
    assert scope.skip_reason("test-kit/Kit.scala") == "language"
    assert scope.skip_reason("test-kit/pom.xml") == "not source"


@pytest.mark.parametrize(
    ("header", "generated"),
    [
        (b"// Generated by the protocol buffer compiler.  DO NOT EDIT!\n", True),
        (b"\xef\xbb\xbf/* Generated By:JavaCC: Do not edit this line. Token.java */\r\n", True),
        (b"/**\r * Autogenerated by Thrift Compiler (0.9.1)\r */\r", True),
        (b"// Generated from Expr.g4 by ANTLR 4.13\n", True),
        (b"/*\n * This file is generated by jOOQ.\n */\n", True),
        (b'package a;\n@javax.annotation.Generated("tool")\npublic class A {\n', True),
        (b"/** Holds the keys that are\n * generated by the database. */\nclass A {\n", False),
        (b'class Tool {\n  String header = "// Generated by Tool. DO NOT EDIT";\n', False),
        (b"class A {\n  // TODO Auto-generated method stub\n", False),
        (b"public class A {\n  // This code was generated by the form editor.\n", False),
        (b"// This code is generated for each login.\nclass A {\n", False),
        (b"// This file was generated with the help of GitHub Copilot.\nclass A {\n", False),
        (b"// Generated by an AI assistant, then reviewed.\nclass A {\n", False),
        (b"// Generated by ChatGPT. Do not edit without a review.\nclass A {\n", False),
        (b"/** @generated */\nclass A {\n  /** @generated NOT */\n  void f() {}\n", False),
        (b"/** @generated NOT */\nclass A {\n", False),
        (b"@lombok.Generated\nclass A {\n", False),
        (b"import lombok.Generated;\n@Generated\nclass A {\n", False),
        (b"// Generated by the schema mapper.\n// DO NOT EDIT.\nclass A {\n", True),
        (b"/*\n * Made from shop.proto, and automatically generated.\n * DO NOT EDIT\n */\n", True),
        (b'@SuppressWarnings("all")\n@Generated("tool")\nclass A {\n', True),
        (b'@SuppressWarnings("all") @Generated("tool") class A {\n', True),
        (b"import a.B;\n" * 110 + b'@Generated("tool")\nclass A {\n', True),
        (b"", False),
    ],
)
def test_generated_headers(header, generated):
    assert looks_generated(language_of("A.java"), header) is generated


@pytest.mark.parametrize(
    ("path", "header", "generated"),
    [
        ("a.kt", b'@file:Suppress("all")\npackage a\n@Generated("tool")\nclass A\n', True),
        ("a.kt", b"// This code is generated for each login.\nclass A\n", False),
        ("a.py", b"#!/usr/bin/env python\n# Generated by the gRPC plugin. DO NOT EDIT!\n", True),
        ("a.py", b'"""Generated by a script.\n\nDo not edit."""\nimport a\n', True),
        ("a.py", b"# Generated by Django 4.2 on a Monday\nfrom django.db import models\n", True),
        ("a.py", b'"""This code is generated for each login."""\nimport a\n', False),
        ("a.py", b'import a\nBANNER = "# Generated by a tool. DO NOT EDIT."\n', False),
        ("a.py", b'BANNER = """\n# Generated by a tool. DO NOT EDIT.\n"""\n', False),
        ("a.ts", b"/* eslint-disable */\n// @generated\nexport const a = 1\n", True),
        ("a.js", b"'use strict'\n// This file is auto-generated.\n// Do not edit.\n", True),
        ("a.js", b"// Written with Claude. This code is generated in part.\nf()\n", False),
        ("a.go", b"// Copyright\n\n// Code generated by stringer. DO NOT EDIT.\npackage a\n", True),
        ("a.go", b"//go:build linux\n\n// Code generated by cgo; DO NOT EDIT.\npackage a\n", True),
        (
            "a.go",
            b"package a\n\n//go:generate stringer\n// Holds generated ids.\ntype A int\n",
            False,
        ),
        ("a.cs", b"//------\n// <auto-generated>\n//------\nusing System;\n", True),
        (
            "a.cs",
            b"/// <summary>The code that is generated for a login.</summary>\nclass A {}",
            False,
        ),
        ("a.c", b"/* A Bison parser, made by GNU Bison 3.8. */\n/* Generated by flex */\n", True),
        ("a.c", b"/* A lexical scanner generated by flex */\n", True),
        ("a.h", b"#pragma once\n// Automatically generated.\n// DO NOT MODIFY.\nint a;\n", True),
        ("a.rs", b"/* automatically generated by rust-bindgen 0.69 */\npub const A: u8 = 1;", True),
        ("a.rs", b"//! Ids are generated by the server. Do not modify them.\nfn f() {}\n", False),
    ],
)
def test_generated_headers_in_other_languages(path, header, generated):
    assert looks_generated(language_of(path), header) is generated


ATTRIBUTES = {
    ".gitattributes": b"""
# A comment
api/** linguist-generated
*.gen.ts linguist-generated=true
api/client.go -linguist-generated
libs/** text linguist-vendored
vendor/** linguist-vendored=false
folder/ linguist-vendored
""",
    "web/.gitattributes": b"own.gen.ts linguist-generated=false\n/top.js linguist-vendored\n",
}


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("api/v1/types.go", "generated"),
        ("api/client.go", None),
        ("web/deep/a.gen.ts", "generated"),
        ("web/own.gen.ts", None),
        ("web/top.js", "vendored"),
        ("web/deep/top.js", None),
        ("libs/zip/Zip.java", "vendored"),
        ("vendor/ours/a.go", None),
        ("vendor/ours/a_test.go", "test"),
        ("folder/a.py", None),
    ],
)
def test_linguist_attributes(path, reason):
    assert Scope(attributes=read_attributes(ATTRIBUTES)).skip_reason(path) == reason


def test_attributes_count_from_the_base_branch_only(repo):
    code = "def f(a):\n    return a + {}\n"
    files = "api/types.py", "shop/shelf.py", "shop/tables.py"
    banner = "# Generated by a tool. DO NOT EDIT.\n"
    attributes = "api/** linguist-generated\nshop/tables.py -linguist-generated\n"
    repo.commit("Start", {".gitattributes": attributes})
    texts = code.format(1), code.format(2), banner + code.format(3)
    hiding = {".gitattributes": "shop/** linguist-vendored\n"}
    repo.commit("Add three", dict(zip(files, texts, strict=True)) | hiding)
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    assert sorted(it.path for it in report.files) == ["shop/shelf.py", "shop/tables.py"]
    assert [(it.path, it.reason) for it in report.skipped] == [("api/types.py", "generated")]
