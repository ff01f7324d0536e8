"""JavaScript, with JSX."""

from pathlib import Path

from faultcast.syntax.languages.gaps import SURE_MISTAKES, GrammarGaps
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.javascript.habits import HABITS
from faultcast.syntax.languages.javascript.masks import ampersand_masks, type_masks
from faultcast.syntax.languages.javascript.mistakes import first_accepted_mistake
from faultcast.syntax.languages.lexing import (
    BLOCK_COMMENT,
    UNTIL_UNICODE_LINE_END,
    Lexer,
    Resumable,
    braced_code,
)
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.tokens import TOKEN_WITH_QUOTES, token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

_NO_APOSTROPHE = rb"(?!(?<=[A-Za-z]')(?:[stdm]|re|ll|ve)[ <\r\n])"  # in JSX's text
_QUOTED = (
    rb'"(?:[^"\\\r\n]++|\\\r?.)*+"?|' + b"'" + _NO_APOSTROPHE + rb"(?:[^'\\\r\n]++|\\\r?.)*+'?"
)
# A slash starts a regular expression where no operand can have ended.
_REGEX = (
    rb"/(?:(?<=[(,=:\[!&|?{;\t]/)|(?<=[(,=:\[!&|?{;>+ ] /)|(?<=return /)|(?<=^/))(?![ /*>])"
    rb"(?:[^/\\\[\r\n]++|\\[^\r\n]|\[(?:[^\]\\\r\n]|\\[^\r\n]){0,2000}+\]){1,1000}+/"
)
# The slashes of an address in JSX's text start no comment.
_LINE_COMMENT = rb"//(?<![a-z][a-z][ps]://)" + UNTIL_UNICODE_LINE_END


def _template() -> bytes:
    template = rb"`(?:[^`\\]++|\\.)*+`?"
    for depth in (1, 1, 3):
        inside = braced_code(b"|".join([template, _QUOTED, _REGEX]), depth)
        template = rb"`(?:[^`\\$]++|\\.|\$%b|\$)*+`?" % inside
    return template


LANGUAGE = Language(
    name="JavaScript",
    paths=PathRules(
        test_affixes=r"[._-](test|spec|cy|e2e|test-d)$|^test$",
        test_code=rb"^[ \t]*(?:describe|it|test|suite|(?:before|after)(?:Each|All))(?:\.\w+)*\(|"
        rb"\b(?:jest|vi|cy)\.\w+\(|(?:from|import|require)\W+(?:vitest|jest|testing-library|mocha|"
        rb"chai|sinon|node:test|playwright/test|ava|tape|enzyme)\b",
        built_apart=r"\.d\.[cm]?ts$",
        test_folders=r"/specs?|/spec-dtslint|cypress|__fixtures__|__snapshots__|.*-tests?|test-(util|helper|app|project)s",
        generated_stems=r".*[.-](min|bundle)|.*_pb|.*\.generated",
        generated_folders=r"dist|/build|/out|/coverage|\.next",
        vendored_folders=r"bower_components|jspm_packages|\.yarn",
        descriptor_stems=r".*\.(d|config|conf|stories)|\..+",
    ),
    lexer=Lexer(
        pattern=b"|".join([_QUOTED, _template(), _LINE_COMMENT, BLOCK_COMMENT, _REGEX]),
        comment_starts=(b"//", b"/*"),
        spans=(Resumable(b"/*"), Resumable(b"`", until=rb"\$\{")),
        imports=rb"^import[ \t][\w \t{},*$]{0,300}+['\"][^'\"\n]*+['\"];?",
        import_words=(b"import",),
        has_markup=True,
    ),
    token=TOKEN_WITH_QUOTES,
    token_kinds=token_kinds(
        branches="??",
        loops="forEach(",
        comparisons="=== !== instanceof typeof",
        nulls="null undefined",
        throws="throw",
        concurrency="async await Promise Promise( then( setTimeout( setInterval(",
        allocations="new",
        public_members="export public protected",
        private_members="private",
    ),
    function_header=rb"^[ \t]*+(?:[\w \t.]{0,60}\bfunction[ \t*]+([\w$]++)"
    rb"|(?:(?:export|const|let|var)[ \t]+){0,2}(?:[\w$]++\.){0,4}([\w$]++)"
    rb"[ \t]*[=:][ \t]*(?:async[ \t]+)?"
    rb"(?:function\b|\([^\n()]{0,200}\)[^\n=]{0,80}=>)"
    rb"|(?:(?:public|private|protected|static|async|override|get|set)[ \t]+){0,4}"
    rb"(?!(?:if|for|while|switch|catch|return|function)\b)([\w$]++)"
    rb"\([^\n()]{0,200}\)(?::[^\n{]{0,80})?[ \t]*\{)",
    declaration=rb"\b(?:class|interface|enum|type|const|let|var)\s+([\w$]+)",
    grammar="tree_sitter_javascript:language",
    vocabulary=Vocabulary(
        functions=kinds(
            "function_declaration generator_function_declaration method_definition "
            "function_expression arrow_function"
        ),
        blocks=kinds("statement_block class_body switch_body interface_body enum_body"),
        controls=kinds(
            "if_statement else_clause for_statement for_in_statement while_statement do_statement"
        ),
        clauses=kinds("catch_clause finally_clause switch_case switch_default"),
        literals=kinds("string template_string regex"),
        annotations=kinds("decorator"),
        arguments=kinds("arguments"),
        imports=kinds("import_statement"),
        inert=kinds("type_annotation type_arguments type_parameters function_signature"),
        locals={
            "variable_declarator": "name",
            "formal_parameters": "",
            "required_parameter": "pattern",
            "optional_parameter": "pattern",
            "arrow_function": "parameter",
            "catch_clause": "parameter",
        },
        type_assertions=kinds("as_expression satisfies_expression"),
    ),
    habits=HABITS,
    gaps=GrammarGaps(
        type_masks,
        SURE_MISTAKES,
        masks_after_error=ampersand_masks,
        accepted_mistake=first_accepted_mistake,
        needs_semicolons=False,
    ),
    formatting="javascript.normal_form",
    words=Path(__file__).with_name("words.scm"),
    may_be_minified=True,
)
