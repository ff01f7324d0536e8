"""C#."""

from pathlib import Path

from faultcast.syntax.languages.csharp.habits import HABITS
from faultcast.syntax.languages.csharp.masks import csharp_masks
from faultcast.syntax.languages.gaps import MISSING_SEMICOLON, SURE_MISTAKES, GrammarGaps
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.java.language import TYPED_DECLARATION, TYPED_FUNCTION
from faultcast.syntax.languages.lexing import (
    BLOCK_COMMENT,
    CHARACTER,
    STRING,
    UNTIL_UNICODE_LINE_END,
    Lexer,
    Resumable,
    braced_code,
)
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.tokens import token_kinds
from faultcast.syntax.languages.vocabulary import Vocabulary, kinds

_HOLE = braced_code(STRING + b"|" + CHARACTER, 2)
_STRINGS = [
    rb'"(?P<quotes>""++).*?(?:"(?P=quotes)|\Z)',  # raw, closed by as many quotes as open it
    rb'(?:\$@|@\$)"(?:[^"{]++|""|\{\{|%b)*+"?' % _HOLE,
    rb'@"(?:[^"]++|"")*+"?',
    rb'\$"(?!"")(?:[^"\\\r\n{]++|\\[^\r\n]|\{\{|%b)*+"?' % _HOLE,
    STRING,
]
_LINE_COMMENT = b"//" + UNTIL_UNICODE_LINE_END
_REGION = rb"#[ \t]*(?:end)?region\b" + UNTIL_UNICODE_LINE_END

LANGUAGE = Language(
    name="C#",
    paths=PathRules(
        test_affixes=r"(?<=[a-z0-9])_?(Tests|Specs?|_Specs|Facts|TestFixture)$",
        test_code=rb"\[(?:Fact|Theory|Test\w*)\b|using (?:Xunit|NUnit|Moq)\b",
        test_folders=r".*\.(?!(con|pro|la)test)(\w*tests?|specs)(\..*)?",
        generated_stems=r".*\.([Dd]esigner|g|g\.i|[Gg]enerated)|.*ModelSnapshot",
        generated_folders=r"obj",
        descriptor_stems=r"(\w*)AssemblyInfo|GlobalSuppressions",
    ),
    lexer=Lexer(
        pattern=b"|".join([*_STRINGS, CHARACTER, _LINE_COMMENT, BLOCK_COMMENT, _REGION]),
        comment_starts=(b"/", b"#"),
        spans=(Resumable(b"/*"), Resumable(b'@"')),
        imports=rb"^[ \t]*+(?:global[ \t]+)?using[ \t]+(?:static[ \t]+|\w+[ \t]*=[ \t]*)?[\w.]++;",
        import_words=(b"using",),
    ),
    token_kinds=token_kinds(
        branches="foreach foreach(",
        loops="foreach foreach(",
        comparisons="is Equals(",
        nulls="null",
        exits="yield goto",
        handlers="using using(",
        throws="throw",
        concurrency="lock lock( volatile async await Interlocked Monitor Thread Wait( WaitAsync(",
        allocations="new",
        public_members="public protected",
        private_members="private internal",
    ),
    function_header=TYPED_FUNCTION,
    declaration=TYPED_DECLARATION,
    grammar="tree_sitter_c_sharp:language",
    vocabulary=Vocabulary(
        functions=kinds(
            "method_declaration constructor_declaration destructor_declaration "
            "operator_declaration property_declaration indexer_declaration local_function_statement"
        ),
        blocks=kinds(
            "block declaration_list switch_body accessor_list enum_member_declaration_list "
            "file_scoped_namespace_declaration"
        ),
        controls=kinds(
            "if_statement for_statement foreach_statement while_statement do_statement "
            "lock_statement using_statement"
        ),
        clauses=kinds(
            "catch_clause finally_clause switch_section switch_expression_arm "
            "preproc_if preproc_else preproc_elif"
        ),
        literals=kinds(
            "string_literal verbatim_string_literal raw_string_literal character_literal "
            "interpolated_string_expression"
        ),
        annotations=kinds("attribute_list"),
        arguments=kinds("argument_list"),
        imports=kinds("using_directive"),
        inert=kinds("preproc_region preproc_endregion preproc_pragma preproc_nullable"),
        locals={
            "variable_declarator": "name",
            "foreach_statement": "left",
            "catch_declaration": "name",
        },
    ),
    habits=HABITS,
    gaps=GrammarGaps(
        csharp_masks,
        SURE_MISTAKES + b"|" + MISSING_SEMICOLON,
        has_preprocessor=True,
    ),
    formatting="csharp.normal_form",
    words=Path(__file__).with_name("words.scm"),
)
