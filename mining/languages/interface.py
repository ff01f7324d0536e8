"""What Faultcast must know of a language. CONTRIBUTING.md shows how to add one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from faultcast.mining.languages.facts import FileFacts
from faultcast.mining.languages.lexing import Lexed
from faultcast.mining.languages.skipping import SkipReason

if TYPE_CHECKING:
    import tree_sitter

TOKEN_KINDS = (
    *("branches", "loops", "comparisons", "arithmetic", "assignments", "nulls", "exits"),
    *("handlers", "throws", "concurrency", "allocations", "public_members", "private_members"),
)


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    skip_path: Callable[[str, str], SkipReason | None]  # from a file's folder and stem
    test_affixes: re.Pattern[str]  # what a test's stem adds to that of the file that it tests
    looks_generated: Callable[[bytes], bool]  # from the start of a file

    # Reading a history, which parses nothing.
    lex: Callable[[bytes, int], Lexed]  # whole lines, and the state at their start
    token: re.Pattern[bytes]
    token_kinds: Mapping[str, Sequence[bytes]]  # the tokens of each of TOKEN_KINDS
    declared_names: Callable[[bytes], set[bytes]]  # in a few lines of code

    # Reading one file.
    grammar: Callable[[], object]  # imports the tree-sitter package and gives its language
    parsable: Callable[[bytes], bytes]  # the text for the grammar, within the limits on nesting
    queries: Path  # the folder of functions.scm and words.scm
    read_facts: Callable[[bytes], FileFacts]

    @cached_property
    def kinds_of_token(self) -> dict[bytes, list[int]]:
        """Places in TOKEN_KINDS."""
        found: dict[bytes, list[int]] = {}
        for place, kind in enumerate(TOKEN_KINDS):
            for token in self.token_kinds[kind]:
                found.setdefault(token, []).append(place)
        return found

    @cached_property
    def loaded_grammar(self) -> "tree_sitter.Language":
        import tree_sitter

        return tree_sitter.Language(self.grammar())

    def parse(self, source: bytes) -> "tree_sitter.Tree":
        """Broken code still gives a tree. Take text from its nodes, since `source` is recoded."""
        import tree_sitter

        return tree_sitter.Parser(self.loaded_grammar).parse(self.parsable(source))
