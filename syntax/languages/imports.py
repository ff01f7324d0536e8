"""What a file imports, and which files of the repository those are. Nothing is parsed."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module

from faultcast.syntax.languages.name_rules import Import, NameRules
from faultcast.syntax.languages.registry import folder_of_language, language_of

_BLANKS = b" " * 10 + b"\n" + b" " * 245  # turns every byte but a line end into a space


def name_rules(path: str) -> NameRules:
    return _load(folder_of_language(path))


@cache
def _load(folder: str) -> NameRules:
    rules: NameRules = import_module(f"{__package__}.{folder}.usage").RULES
    return rules


@lru_cache(maxsize=32)  # several stages ask about the same files
def code_of(path: str, text: bytes) -> str:
    """The text with spaces in place of comments and of strings that span lines."""
    lexer = language_of(path).lexer

    def blank(found: re.Match[bytes]) -> bytes:
        part = found[0]
        return part.translate(_BLANKS) if b"\n" in part or lexer.is_comment(part) else part

    return lexer.literal_or_comment.sub(blank, text).decode("utf-8-sig", "replace")


@lru_cache(maxsize=32)
def imports_of(path: str, text: bytes) -> Sequence[Import]:
    return tuple(name_rules(path).imports(code_of(path, text)))


def submodule(path: str, module: str, name: str) -> str:
    """What an imported name is called if it is a module itself, as in `from shop import cart`."""
    separator = name_rules(path).separator
    if not (separator and name.isidentifier()):
        return module
    return module + name if module.endswith(separator) else f"{module}{separator}{name}"
