"""Tells a file that a tool wrote, by what its header says. When in doubt, a person wrote it."""

import re

from faultcast.syntax.languages.interface import Language

_HEADER_BYTES = 1 << 16
_MINIFIED_LINE = 300  # the mean length of a line
_TOOLS = (
    rb"antlr|javacc|jjtree|jflex|thrift|avro|jooq|compiler|protoc|grpc|swig|bison|flex\b|yacc|ragel"
    rb"|cython|bindgen|swagger|openapi|jax-?(?:b|ws)|xjc|wsdl|peg\.?js|peggy|jison|django \d"
    rb"|a tool|the tool|a script"
)
_MARK = re.compile(
    rb"^[^\w\n]*(?:@generated\b|<?auto-?generated\s*/?>|auto-?generated (?:file|code|by|from)\b"
    rb"|(?:note:? )?th(?:is|e following) (?:\w+ )?(?:file|class|code|source|module|header) "
    rb"(?:is|was|has been) (?:(?:auto-?|auto |automatically |machine[- ])generated"
    rb"|generated automatically)\b(?! (?:for|on|at|when|per) (?:each|every|a|an|the)\b)"
    rb"|(?:[\w ]{0,40} )?generated (?:by|from|with|using|code|file)\b[^\n]{0,80}(?:%b))" % _TOOLS,
    re.MULTILINE,
)
_WARNING = re.compile(
    rb"(?:do not|don't|must not|never) (?:hand[- ])?(?:edit|modify)\b"
    rb"(?! them\b| the (?!file|class|code|source|module|header|generated|content|follow))"
)
_CLAIM = re.compile(
    rb"generated\s+(?:by|from|with|using|code|file|source|class|automatically)\b"
    rb"|(?:auto|automatically|machine)[- ]?generated|^[^\w\n]*+generated\b|is generated[^\w\n]*+$",
    re.MULTILINE,
)
_ASSISTANT = re.compile(rb"copilot|chatgpt|gpt-|claude|gemini|cursor|\bai\b|\bllm\b|assistant")
_BY_ASSISTANT = re.compile(rb"generated (?:by|with|using) [\w ]{0,30}(?:%b)" % _ASSISTANT.pattern)
# On a top-level type. Lombok's only keeps a class out of coverage reports.
_ANNOTATION = re.compile(rb"^(?:@[^\n]*[ \t])?@(?!lombok)(?:[a-z.]+\.)?Generated\b", re.MULTILINE)
# What may stand in a header beside comments: annotations with their arguments, and directives.
_PREAMBLE = re.compile(rb"$|[@#\"')}\]]|package|import|using|\w+=|//")


def may_say_generated(text: bytes) -> bool:
    """A quick test that rules out nearly all text."""
    return b"enerated" in text or b"ENERATED" in text


def looks_generated(language: Language, content: bytes) -> bool:
    if language.may_be_minified and len(content) > _MINIFIED_LINE * (content.count(b"\n") + 3):
        return True
    start = content[:_HEADER_BYTES]
    if not may_say_generated(start) or b"@generated not" in content.lower():
        return False
    lines = start.removeprefix(b"\xef\xbb\xbf").splitlines()
    lexed = language.lexer.lex(b"\n".join(lines) + b"\n")
    # A generator holds the same words further down, in its own comments and strings.
    end = next((at for at, key in enumerate(lexed.keys) if not _PREAMBLE.match(key)), len(lines))
    code = b"\n".join(lexed.code.split(b"\n")[: end + 1])
    if _ANNOTATION.search(code) and b"lombok.Generated;" not in start:
        return True
    header = b"\n".join(line for line, key in zip(lines[:end], lexed.keys, strict=False) if not key)
    header = header.lower()
    if _CLAIM.search(header) and _WARNING.search(header):
        return not _BY_ASSISTANT.search(header)
    return bool(_MARK.search(header)) and not _ASSISTANT.search(header)
