"""Java's comments, literals and imports."""

from faultcast.syntax.languages.lexing import (
    BLOCK_COMMENT,
    CHARACTER,
    LINE_COMMENT,
    STRING,
    Lexer,
    Resumable,
)

_TEXT_BLOCK = rb'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'

LEXER = Lexer(
    pattern=b"|".join([_TEXT_BLOCK, STRING, CHARACTER, LINE_COMMENT, BLOCK_COMMENT]),
    comment_starts=(b"/",),
    spans=(Resumable(b"/*"), Resumable(b'"""')),
    imports=rb"(?:import|package)(?<!\wimport)(?<!\wpackage)[ \t][\w \t.*$\x80-\xff]{1,300}+;",
    import_words=(b"import", b"package"),
)
LITERAL_OR_COMMENT = LEXER.literal_or_comment
