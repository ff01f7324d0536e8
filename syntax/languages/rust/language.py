"""Rust."""

from pathlib import Path

from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import (
    CHARACTER,
    LINE_COMMENT,
    Lexer,
    Resumable,
    nested_comment,
)
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.rust.habits import HABITS
from faultcast.syntax.languages.tokens import token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

_RAW = rb'r(?<![ad-zA-Z0-9_]r)(?P<hashes>#*+)".*?(?:"(?P=hashes)|\Z)'
_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
_INNER = [_RAW.replace(b"hashes", b"inner"), _STRING, CHARACTER, LINE_COMMENT]
# A test module inside a production file reads as a comment. It ends with a brace in the first
# column, or before an item that starts there.
_MODULE = rb"(?:pub\S* )?mod \w+ \{\r?$"
_TEST_MODULE = (
    rb"#(?<=^#)\[cfg\((?:all\()?test\b[^\n\]]*+\][ \t\r]*+\n(?:#\[[^\n]*+\n)*+%b"
    rb"(?:%b|[^\n\"'/r]++|\n(?![}a-z])|\n%b|[\"'/r])*+(?:\n\})?"
    % (_MODULE, b"|".join(_INNER), _MODULE)
)

# A string that may run on past its line.
_LONG_STRING = rb"""#"|'"'|r"[^"\n]*\\"|(?<=\n)(?:[^"\n]++|"(?:[^"\\\n]++|\\[^\n])*+")*+\""""

LANGUAGE = Language(
    name="Rust",
    paths=PathRules(
        test_affixes=r"^tests?$|^test_|_tests?$",
        test_code=rb"#\[(?:\w+::)?\w*test\b",
        test_folders=r"fuzz|tests-.*",
        generated_folders=r"/target",
    ),
    lexer=Lexer(
        # A quote that CHARACTER does not match starts a lifetime.
        pattern=b"|".join([_RAW, _STRING, CHARACTER, LINE_COMMENT, nested_comment(), _TEST_MODULE]),
        comment_starts=(b"/", b"#"),
        spans=(
            Resumable(b"/*", until=rb"/\*"),
            Resumable(b'"'),
            Resumable(b"#[cfg(", until=_LONG_STRING, resume=b"#[cfg(test)]\nmod tests {"),
        ),
        imports=rb"^[ \t]*+use[ \t][\w \t:{},*]{1,300}+;",
        import_words=(b"use",),
        inline_tests=3,
    ),
    token_kinds=token_kinds(
        branches="match loop",
        loops="loop",
        nulls="None unwrap( expect(",
        handlers="map_err( drop(",
        throws="panic bail Err( unreachable assert",
        concurrency="unsafe async await lock( Mutex RwLock Arc spawn( Ordering poll(",
        allocations="new( clone(",
        public_members="pub pub(",
    ),
    function_header=rb"^[\w \t()\"]{0,60}?\bfn[ \t]+(\w+)",
    declaration=rb"\b(?:struct|enum|trait|type|const|static|let(?:\s+mut)?)\s+(\w+)|[(,]\s*(\w+):(?!:)",
    grammar="tree_sitter_rust:language",
    vocabulary=Vocabulary(
        functions=kinds("function_item"),
        blocks=kinds("block declaration_list match_block field_declaration_list enum_variant_list"),
        controls=kinds("if_expression else_clause"),
        clauses=kinds("match_arm"),
        literals=kinds("string_literal raw_string_literal char_literal"),
        annotations=kinds("attribute_item"),
        arguments=kinds("arguments"),
        imports=kinds("use_declaration"),
        inert=kinds("lifetime mutable_specifier"),
        tuples=kinds("tuple_expression tuple_pattern tuple_type"),
        locals={
            "let_declaration": "pattern",
            "parameter": "pattern",
            "for_expression": "pattern",
            "closure_parameters": "",
        },
    ),
    habits=HABITS,
    formatting="rust.normal_form",
    words=Path(__file__).with_name("words.scm"),
)
