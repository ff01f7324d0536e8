"""Go."""

from pathlib import Path

from faultcast.syntax.languages.gaps import GrammarGaps
from faultcast.syntax.languages.go.habits import HABITS
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import (
    BLOCK_COMMENT,
    CHARACTER,
    LINE_COMMENT,
    STRING,
    Lexer,
    Resumable,
)
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.tokens import token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

LANGUAGE = Language(
    name="Go",
    paths=PathRules(
        test_affixes=r"_test$",
        test_code=rb'"testing"|/testify/',
        built_apart=r"_test\.go$|(^|/)testdata/",
        test_folders=r"mocks?",
        generated_stems=r".*\.pb(\.gw)?|zz_generated.*|.*_generated",
        vendored_folders=r"vendor|godeps",
    ),
    lexer=Lexer(
        pattern=b"|".join([STRING, rb"`[^`]*+`?", CHARACTER, LINE_COMMENT, BLOCK_COMMENT]),
        comment_starts=(b"/",),
        directives=(b"//go:", b"// +build", b"//export "),
        spans=(Resumable(b"/*"), Resumable(b"`")),
        # In a group of imports, a line is a path with no comma, which no other line can be.
        imports=rb"^(?:package[ \t]+\w++|(?:import[ \t]+|\t)"
        rb'(?:(?!return)[\w.]++[ \t]+)?"[\w./@~-]++"(?=\s*$))',
        import_words=(b'"', b"package"),
    ),
    token_kinds=token_kinds(
        branches="select",
        nulls="nil",
        exits="goto",
        handlers="defer recover(",
        throws="panic( Errorf(",
        concurrency="go chan select Lock( Unlock( RLock( RUnlock( Wait( atomic Mutex RWMutex",
        allocations="make( new(",
    ),
    function_header=rb"^func[ \t]+(?:\([^)\n]*\)[ \t]*)?(\w+)",
    declaration=rb"\b(?:type|var|const)\s+(\w+)|\b(\w+)(?=(?:, \w+){0,4} :=)",
    grammar="tree_sitter_go:language",
    vocabulary=Vocabulary(
        functions=kinds("function_declaration method_declaration"),
        blocks=kinds("block statement_list field_declaration_list var_spec_list"),
        controls=kinds("if_statement"),
        clauses=kinds("expression_case type_case communication_case default_case const_spec"),
        literals=kinds("interpreted_string_literal raw_string_literal rune_literal"),
        annotations=kinds(""),
        arguments=kinds("argument_list"),
        imports=kinds("import_declaration package_clause"),
        inert=kinds(""),
        locals={
            "short_var_declaration": "left",
            "range_clause": "left",
            "var_spec": "name",
            "parameter_declaration": "name",
        },
    ),
    habits=HABITS,
    gaps=GrammarGaps(needs_semicolons=False),
    formatting="go.normal_form",
    words=Path(__file__).with_name("words.scm"),
)
