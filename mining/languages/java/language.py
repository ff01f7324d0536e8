"""Java."""

import re
from pathlib import Path

from faultcast.mining.languages.facts import FileFacts
from faultcast.mining.languages.interface import Language
from faultcast.mining.languages.java.headers import looks_generated
from faultcast.mining.languages.java.lexer import lex
from faultcast.mining.languages.java.lexical import parsable
from faultcast.mining.languages.java.paths import skip_path

# A word, with the "(" that makes it a call or the "@" that makes it an annotation; or an operator.
_TOKEN = re.compile(
    rb"""@?[A-Za-z_$][\w$]*+\(?|"(?:[^"\\\n]++|\\.)*+"?|'[^\n][^'\n]{0,5}'|\d[\w.]*+"""
    rb"|&&|\|\||->|[=!<>+*/|&-]=|\+\+|--|<<|[=+*/%&|^!\[{}-]| [<>?] "
)
_KINDS = {
    "branches": [*b"if for while case catch && || if( for( while( catch(".split(), b" ? "],
    "loops": b"for while for( while(".split(),
    "comparisons": [*b"== != <= >= instanceof equals(".split(), b" < ", b" > "],
    "arithmetic": b"+ - * / % ++ -- += -= *= /= << & | ^ |= &= [".split(),
    "assignments": b"= += -= *= /= |= &=".split(),
    "nulls": [b"null"],
    "exits": b"return break continue return(".split(),
    "handlers": b"try catch finally try( catch(".split(),
    "throws": [b"throw"],
    "concurrency": b"synchronized synchronized( volatile lock( unlock( wait( notifyAll( await( "
    b"compareAndSet( countDown( submit( execute( schedule( Thread Thread(".split(),
    "allocations": [b"new"],
    "public_members": b"public protected".split(),
    "private_members": [b"private"],
}
_DECLARATION = re.compile(
    rb"\b(?:class|interface|enum|record)\s+([\w$]+)"
    rb"|(?:(?<![\w$])"
    rb"(?!(?:return|new|throw|else|case|assert|yield|instanceof|extends|implements|throws)\b)"
    rb"[\w$]++|\S(?<![->])>{1,3}|\[\])\s+([A-Za-z_$][\w$]*+)(?=\s*[=;,(){:])"
)


def _grammar() -> object:
    import tree_sitter_java

    return tree_sitter_java.language()


def _declared_names(code: bytes) -> set[bytes]:
    return {type_name or member for type_name, member in _DECLARATION.findall(code)}


def _read_facts(source: bytes) -> FileFacts:
    from faultcast.mining.languages.java.facts import read_facts

    return read_facts(source)


LANGUAGE = Language(
    name="Java",
    skip_path=skip_path,
    test_affixes=re.compile(r"^Test|(Tests?|TestCase|IT)$"),
    looks_generated=looks_generated,
    lex=lex,
    token=_TOKEN,
    token_kinds=_KINDS,
    declared_names=_declared_names,
    grammar=_grammar,
    parsable=parsable,
    queries=Path(__file__).parent,
    read_facts=_read_facts,
)
