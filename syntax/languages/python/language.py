"""Python."""

from pathlib import Path

from faultcast.syntax.languages.gaps import GrammarGaps
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.python.compiler import first_error_line
from faultcast.syntax.languages.python.habits import HABITS
from faultcast.syntax.languages.python.lexer import LEXER
from faultcast.syntax.languages.tokens import TOKEN_WITH_QUOTES, token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

LANGUAGE = Language(
    name="Python",
    paths=PathRules(
        test_affixes=r"^test_|_tests?$|^tests?$|^conftest$|^unittest_",
        test_code=rb"^[ \t]*(?:(?:async )?def test|(?:import|from) (?:pytest|unittest)\b)",
        test_folders=r"/testing|/test-data",
        generated_stems=r".*_pb2(_grpc)?",
        generated_folders=r"/build|/dist",
        vendored_folders=r"site-packages|\.?venv|_vendor|vendored",
        descriptor_stems=r"setup|noxfile",
    ),
    lexer=LEXER,
    token=TOKEN_WITH_QUOTES,
    token_kinds=token_kinds(
        branches="elif except and or",
        comparisons="is isinstance(",
        nulls="None",
        exits="yield",
        handlers="except with",
        throws="raise assert",
        concurrency="async await Lock( RLock( acquire( release( Thread( submit( gather(",
    ),
    function_header=rb"^[ \t]*+(?:async[ \t]+)?def[ \t]+(\w+)",
    declaration=rb"\b(?:class|as|for)\s+(\w+)|^[ \t]*(?:self\.)?(\w+)[ \t]*(?::[^=\n]*)?=(?!=)",
    grammar="tree_sitter_python:language",
    vocabulary=Vocabulary(
        functions=kinds("function_definition"),
        blocks=kinds("block"),
        controls=kinds(""),
        clauses=kinds("elif_clause else_clause except_clause finally_clause"),
        literals=kinds("string"),
        annotations=kinds("decorator"),
        arguments=kinds("argument_list"),
        imports=kinds("import_statement import_from_statement future_import_statement"),
        inert=kinds("type"),
        locals={
            "assignment": "left",
            "for_statement": "left",
            "for_in_clause": "left",
            "as_pattern_target": "",
            "pattern_list": "",
        },
        locals_last_to_function_end=True,
        tuples=kinds(
            "tuple tuple_pattern expression_list subscript expression_statement pattern_list"
        ),
    ),
    habits=HABITS,
    gaps=GrammarGaps(error_line=first_error_line, has_braces=False),
    formatting="python.normal_form",
    words=Path(__file__).with_name("words.scm"),
)
