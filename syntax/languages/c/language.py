"""C."""

from pathlib import Path

from faultcast.syntax.languages.c.habits import HABITS
from faultcast.syntax.languages.c.masks import c_masks
from faultcast.syntax.languages.gaps import MISSING_SEMICOLON, SURE_MISTAKES, GrammarGaps
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.java.language import TYPED_DECLARATION
from faultcast.syntax.languages.lexing import (
    BLOCK_COMMENT,
    Lexer,
    Resumable,
)
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.tokens import token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

# A backslash at a line's end joins the next line to a string or comment.
_JOINED_STRING = rb'"(?:[^"\\\r\n]++|\\\r?.)*+"?'
_JOINED_COMMENT = rb"//(?:[^\r\n\\]++|\\\r?\n|\\)*+"
_RAW_STRING = rb'"(?<=R")(?P<mark>[^ ()\\\n"]{0,16})\(.*?(?:\)(?P=mark)"|\Z)'
_CHARACTERS = (
    rb"'(?<![0-9a-fA-F]')(?:[^'\\\r\n]|\\[^\r\n]){1,10}+'|'(?<=u8')[^\r\n]'"  # not 1'000'000
)

LANGUAGE = Language(
    name="C",
    paths=PathRules(
        test_affixes=r"^test[-_]|[-_.](unit)?tests?(_utils?)?$|(?<=[a-z])Tests?$",
        test_code=rb"^[ \t]*\w*(?:TEST|SCENARIO)\w*\(|include.*(?:gtest|gmock|catch|doctest|unity)",
        test_folders=r"selftests?|extratests|fuzz(ing)?|gtest|gmock",
        generated_stems=r".*\.(pb|tab|yy)|moc_.*|.*[-_]amalgamated",
        generated_folders=r"/build|single_include",
        vendored_folders=r"/deps|/external|/extern|(third|3rd)[-_]party|3rdparty",
    ),
    lexer=Lexer(
        pattern=b"|".join(
            [_RAW_STRING, _JOINED_STRING, _CHARACTERS, _JOINED_COMMENT, BLOCK_COMMENT]
        ),
        comment_starts=(b"/",),
        spans=(Resumable(b"/*"),),
        imports=rb"^[ \t]*+#[ \t]*include[ \t]*[<\"][^>\"\n]*+[>\"]",
        import_words=(b"include",),
    ),
    token_kinds=token_kinds(
        comparisons="strcmp( memcmp( strncmp(",
        nulls="NULL nullptr",
        exits="goto",
        handlers="free( delete",
        throws="throw assert( abort(",
        concurrency="volatile atomic mutex lock( unlock( Lock( Unlock( lock_guard unique_lock "
        "pthread_mutex_lock( pthread_mutex_unlock( thread",
        allocations="new malloc( calloc( realloc( memcpy(",
        public_members="public protected extern",
        private_members="private static",
    ),
    function_header=rb"^(?:[ \t]*+(?!(?:return|else|new|throw|delete|case)\b)"
    rb"\w[\w<>,: \t*&]{0,200}[ \t*&])?"
    rb"(?:\w+::){0,4}(?!(?:if|for|while|switch|return|defined)\b)(~?\w++)\((?![^\n]*;)",
    declaration=TYPED_DECLARATION,
    grammar="tree_sitter_c:language",
    vocabulary=Vocabulary(
        functions=kinds("function_definition"),
        blocks=kinds("compound_statement declaration_list field_declaration_list enumerator_list"),
        controls=kinds(
            "if_statement else_clause for_statement for_range_loop while_statement do_statement"
        ),
        clauses=kinds(
            "catch_clause case_statement labeled_statement preproc_if preproc_ifdef "
            "preproc_else preproc_elif"
        ),
        literals=kinds("string_literal raw_string_literal char_literal"),
        annotations=kinds("attribute_specifier attribute_declaration"),
        arguments=kinds("argument_list"),
        imports=kinds("preproc_include using_declaration"),
        inert=kinds(""),
        locals=dict.fromkeys(
            kinds(
                "init_declarator declaration pointer_declarator parameter_declaration "
                "for_range_loop"
            ),
            "declarator",
        ),
    ),
    habits=HABITS,
    gaps=GrammarGaps(c_masks, SURE_MISTAKES + b"|" + MISSING_SEMICOLON, has_preprocessor=True),
    formatting="c.normal_form",
    words=Path(__file__).with_name("words.scm"),
)
