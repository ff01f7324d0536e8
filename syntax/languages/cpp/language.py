"""C++, which reads as C does but for its grammar. Headers of both are read as C++."""

from pathlib import Path

from msgspec.structs import replace

from faultcast.syntax.languages.c.language import LANGUAGE as C

LANGUAGE = replace(
    C, name="C++", grammar="tree_sitter_cpp:language", words=Path(__file__).with_name("words.scm")
)
