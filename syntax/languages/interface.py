"""What Faultcast must know of a language. CONTRIBUTING.md shows how to add one."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from faultcast.syntax.languages.facts import FileFacts, count_facts
from faultcast.syntax.languages.gaps import GrammarGaps
from faultcast.syntax.languages.habits import Habits
from faultcast.syntax.languages.lexing import Lexed, Lexer
from faultcast.syntax.languages.limits import within_limits
from faultcast.syntax.languages.paths import PathRules
from faultcast.syntax.languages.tokens import TOKEN
from faultcast.syntax.languages.vocabulary import Vocabulary

if TYPE_CHECKING:
    import tree_sitter

    from faultcast.syntax.languages.normal_form import NormalForm
    from faultcast.syntax.languages.reading import Reading


class Language(Struct, frozen=True, eq=False, dict=True):
    name: str
    paths: PathRules

    # Reading a history, which parses nothing. Patterns apply to code without comments.
    lexer: Lexer
    token_kinds: Mapping[bytes, Sequence[int]]
    function_header: bytes  # a line that starts a function; its last group is the name
    declaration: bytes  # of a type or variable; its last group is the name

    # Reading one file.
    grammar: str  # the tree-sitter package and its function, as "package:function"
    vocabulary: Vocabulary
    habits: Habits
    words: Path  # the query for the words that Ada4DP reads

    token: re.Pattern[bytes] = TOKEN
    gaps: GrammarGaps = field(default_factory=GrammarGaps)
    formatting: str | None = None  # the module with its NORMAL_FORM, as "folder.module"
    may_be_minified: bool = False
    parsable: Callable[[bytes], bytes] | None = None  # if the grammar needs more than the limits
    structure: Callable[[bytes], FileFacts] | None = None  # for CK and dependency metrics

    @cached_property
    def function_start(self) -> re.Pattern[bytes]:
        return re.compile(self.function_header, re.MULTILINE)

    @cached_property
    def _declaration(self) -> re.Pattern[bytes]:
        return re.compile(self.declaration, re.MULTILINE)

    def declared_names(self, code: bytes) -> set[bytes]:
        """A function's name ends with "(", since it shares nothing with a variable of that name."""
        functions = {m[m.lastindex or 0] + b"(" for m in self.function_start.finditer(code)}
        return functions | {m[m.lastindex or 0] for m in self._declaration.finditer(code)}

    def lex_file(self, text: bytes) -> Lexed:
        """Lexes a whole file. The grammar decides where a comment may be JSX's text."""
        lexed = self.lexer.lex(text)
        if self.lexer.may_hide_code(text, lexed):
            from faultcast.syntax.languages.markup import without_false_comments

            return self.lexer.lex(without_false_comments(self, text))
        return lexed

    def read_facts(self, source: bytes) -> FileFacts:
        if self.structure:
            return self.structure(source)
        return count_facts(self.lex_file(source + b"\n"), self.function_start)

    @cached_property
    def loaded_grammar(self) -> "tree_sitter.Language":
        import tree_sitter

        package, function = self.grammar.split(":")
        return tree_sitter.Language(getattr(import_module(package), function)())

    @cached_property
    def normal_form(self) -> "NormalForm":
        from faultcast.syntax.languages.normal_form import NormalForm

        if self.formatting is None:
            return NormalForm()
        form: NormalForm = import_module(f"{__package__}.{self.formatting}").NORMAL_FORM
        return form

    def parse(self, source: bytes) -> "tree_sitter.Tree":
        """Broken code still gives a tree. Take text from its nodes, since `source` is recoded."""
        return self.read(source).tree

    def read(self, source: bytes) -> "Reading":
        from faultcast.syntax.languages.reading import read

        text = self.parsable(source) if self.parsable else within_limits(self.lexer, source)
        return read(self, text)
