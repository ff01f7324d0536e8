"""Java."""

from pathlib import Path

from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.java.habits import HABITS
from faultcast.syntax.languages.java.lexer import LEXER
from faultcast.syntax.languages.java.lexical import parsable
from faultcast.syntax.languages.java.paths import JVM_PATHS
from faultcast.syntax.languages.tokens import token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

_NOT_TYPES = (
    rb"(?!(?:return|new|throw|else|case|assert|yield|instanceof|extends|implements|throws"
    rb"|await|goto)\b)"
)
# C# and the C family declare things in the same way: a type, then the name.
TYPED_DECLARATION = (
    rb"\b(?:class|interface|enum|record|struct)\s+([\w$]+)"
    rb"|(?:(?<![\w$])%b[\w$]++|\S(?<![->])>{1,3}|\[\])[\s*&]+([A-Za-z_$][\w$]*+)(?=\s*[=;,){:])"
    % _NOT_TYPES
)
TYPED_FUNCTION = (
    rb"^[ \t]*+%b[\w<][\w$<>\[\],.?:&* \t]{0,200}[\w>\]?][ \t*&]++"
    rb"(?!(?:if|for|while|switch|catch|new)\b)([A-Za-z_$][\w$]*+)(?:<[\w, ]*>)?[ \t]*\("
    % _NOT_TYPES
)


def _structure(source: bytes) -> FileFacts:
    from faultcast.syntax.languages.java.facts import read_facts

    return read_facts(source)


LANGUAGE = Language(
    name="Java",
    paths=JVM_PATHS,
    lexer=LEXER,
    token_kinds=token_kinds(
        comparisons="instanceof equals(",
        nulls="null",
        throws="throw",
        concurrency="synchronized synchronized( volatile lock( unlock( wait( notifyAll( await( "
        "compareAndSet( countDown( submit( execute( schedule( Thread Thread(",
        allocations="new",
        public_members="public protected",
        private_members="private",
    ),
    function_header=TYPED_FUNCTION,
    declaration=TYPED_DECLARATION,
    grammar="tree_sitter_java:language",
    vocabulary=Vocabulary(
        functions=kinds(
            "method_declaration constructor_declaration compact_constructor_declaration "
            "annotation_type_element_declaration"
        ),
        blocks=kinds(
            "block class_body interface_body enum_body enum_body_declarations annotation_type_body "
            "constructor_body switch_block"
        ),
        controls=kinds(
            "if_statement for_statement enhanced_for_statement while_statement do_statement"
        ),
        clauses=kinds("catch_clause finally_clause switch_block_statement_group switch_rule"),
        literals=kinds("string_literal character_literal"),
        annotations=kinds("annotation marker_annotation"),
        arguments=kinds("argument_list"),
        imports=kinds("import_declaration package_declaration"),
        inert=kinds("final type_arguments type_parameters"),
        locals=dict.fromkeys(
            kinds(
                "variable_declarator formal_parameter catch_formal_parameter resource "
                "enhanced_for_statement instanceof_expression"
            ),
            "name",
        )
        | {"lambda_expression": "parameters", "inferred_parameters": ""},
    ),
    habits=HABITS,
    formatting="java.normal_form",
    words=Path(__file__).with_name("words.scm"),
    parsable=parsable,
    structure=_structure,
)
