"""Kotlin."""

from pathlib import Path

from faultcast.syntax.languages.gaps import SURE_MISTAKES, GrammarGaps
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.java.paths import JVM_PATHS
from faultcast.syntax.languages.kotlin.habits import HABITS
from faultcast.syntax.languages.kotlin.masks import kotlin_masks
from faultcast.syntax.languages.lexing import (
    CHARACTER,
    LINE_COMMENT,
    STRING,
    Lexer,
    Resumable,
    braced_code,
    nested_comment,
)
from faultcast.syntax.languages.tokens import token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

_PLAIN = rb'"(?:[^"\\\r\n$]++|\\[^\r\n]|\$%b|\$)*+"?'
_TEMPLATE = braced_code(_PLAIN % braced_code(STRING, 1), 2)
_RAW = rb'"""(?:[^"$]++|\$%b|\$|"(?!""))*+"*+' % _TEMPLATE
_QUOTED_NAME = rb"`[^`\r\n]*+`"

LANGUAGE = Language(
    name="Kotlin",
    paths=JVM_PATHS,
    lexer=Lexer(
        pattern=b"|".join(
            [_RAW, _PLAIN % _TEMPLATE, CHARACTER, _QUOTED_NAME, LINE_COMMENT, nested_comment()]
        ),
        comment_starts=(b"/",),
        spans=(Resumable(b"/*", until=rb"/\*"), Resumable(b'"""', until=rb"\$\{")),
        imports=rb"^(?:import|package)[ \t][\w \t.*`\x80-\xff]{1,300}+;?",
        import_words=(b"import", b"package"),
    ),
    token_kinds=token_kinds(
        branches="when when(",
        loops="forEach repeat(",
        comparisons="is equals(",
        nulls="null",
        handlers="runCatching",
        throws="throw error( require( check(",
        concurrency="synchronized( @Volatile lock( unlock( withLock await( launch launch( async "
        "suspend withContext( compareAndSet( Thread Thread(",
        public_members="public protected open",
        private_members="private internal",
    ),
    function_header=rb"^[ \t\w@]{0,80}?\bfun[ \t]+(?:<[^\n(]{0,80}>[ \t]*)?"
    rb"(?:[\w<>?*, .]{1,80}\.)?(\w++)\(",
    declaration=rb"\b(?:class|interface|object|val|var|typealias)\s+(\w+)|[(,]\s*(\w+)\s*:",
    grammar="tree_sitter_kotlin:language",
    vocabulary=Vocabulary(
        functions=kinds(
            "function_declaration secondary_constructor anonymous_initializer getter setter"
        ),
        blocks=kinds("block class_body enum_class_body lambda_literal function_body"),
        controls=kinds("if_expression for_statement while_statement do_while_statement"),
        clauses=kinds("catch_block finally_block when_entry"),
        literals=kinds("string_literal multiline_string_literal character_literal"),
        annotations=kinds("annotation"),
        arguments=kinds("value_arguments"),
        imports=kinds("import package_header"),
        inert=kinds("type_parameters"),
        locals={"variable_declaration": ""},
    ),
    habits=HABITS,
    gaps=GrammarGaps(kotlin_masks, SURE_MISTAKES, needs_semicolons=False),
    formatting="kotlin.normal_form",
    words=Path(__file__).with_name("words.scm"),
)
