"""Java syntax trees."""

import tree_sitter
import tree_sitter_java

JAVA = tree_sitter.Language(tree_sitter_java.language())


def parse(source: bytes) -> tree_sitter.Tree:
    """Parse a file. Broken code still gives a tree, with ERROR nodes in it."""
    return tree_sitter.Parser(JAVA).parse(source)
