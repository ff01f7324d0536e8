"""Java syntax trees."""

import tree_sitter
import tree_sitter_java

from mining.java.lexical import parsable

JAVA = tree_sitter.Language(tree_sitter_java.language())


def parse(source: bytes) -> tree_sitter.Tree:
    """Parse a file. Broken code still gives a tree, with ERROR nodes in it.

    Take text from the nodes, not from `source`: a UTF-16 file is parsed as UTF-8.
    """
    return tree_sitter.Parser(JAVA).parse(parsable(source))
