"""Extreme shapes of code, which are written in every language."""

from collections.abc import Callable

_FUNCTIONS = {
    "java": "class A { void f() {\n%s\n} }\n",
    "kotlin": "fun f() {\n%s\n}\n",
    "python": "def f():\n %s\n",
    "go": "package a\nfunc f() {\n%s\n}\n",
    "csharp": "class A { void F() {\n%s\n} }\n",
    "c": "void f() {\n%s\n}\n",
    "cpp": "void f() {\n%s\n}\n",
    "rust": "fn f() {\n%s\n}\n",
}
_SCRIPT = "function f() {\n%s\n}\n"


def _nested(opening: str, closing: str, size: int) -> str:
    count = size // len(opening + closing)
    return f"x = {opening * count}VALUE{closing * count};"


def _repeated(start: str, unit: str, end: str) -> Callable[[int, bool], str]:
    return lambda size, _: start + unit * (size // len(unit)) + end


def _blocks(size: int, is_python: bool) -> str:
    if is_python:
        depth = int((2 * size) ** 0.5) - 10
        return "".join(f"if a:\n{' ' * (at + 2)}" for at in range(depth)) + "g(VALUE)"
    return "if (a) {\n" * (size // 11) + "g(VALUE);" + "}\n" * (size // 11)


def _else_ifs(size: int, is_python: bool) -> str:
    if is_python:
        return "if a: g()\n" + " elif a: g()\n" * (size // 13) + " else: g(VALUE)"
    return "if (a) {\ng();\n} else " * (size // 21) + "{\ng(VALUE);\n}"


# Each gives a function's body, from its size and whether the language is Python.
SHAPES: dict[str, Callable[[int, bool], str]] = {
    "nested brackets": lambda size, _: _nested("(", ")", size),
    "nested calls, one a line": lambda size, _: _nested("g(\n", ")\n", size),
    "nested type arguments": lambda size, _: _nested("a<\n", ">\n", size),
    "nested blocks": _blocks,
    "nested statements without braces": _repeated("", "if (a)\n", "g(VALUE);"),
    "else-if chain": _else_ifs,
    "operator chain": _repeated("x = a", " + a", " + VALUE;"),
    "operator chain, one a line": _repeated("x = (a", " &&\n a", " && VALUE);"),
    "call chain, one a line": _repeated("x = (a", ".\n g()", ".g(VALUE));"),
    "many long call chains": _repeated("", "x = (a" + ".\n g()" * 450 + ");\n ", "g(VALUE);"),
    "choice chain, one a line": _repeated("x = (", "a ? b :\n", "VALUE);"),
    "prefix operators, one a line": _repeated("x = (", "!\n", "VALUE);"),
    "statements on one line": _repeated("", "g(a); ", "g(VALUE);"),
    "one long list": _repeated("x = g(", "1,\n", "VALUE);"),
    "unclosed strings": _repeated("g(VALUE);\n", ' " \' ` """\n', ""),
    "unclosed comments": _repeated("g(VALUE);\n", " /* a\n", ""),
    "unclosed templates": _repeated("g(VALUE);\n", '`${"${f"{$"{\n', ""),
    "closing brackets": _repeated("g(VALUE);\n", ")]}\n", ""),
    "words with no grammar": _repeated("g(VALUE);\n", "a b if else 1 = , \n", ""),
}


def text_of(entry: str, shape: str, size: int, value: str) -> str:
    body = SHAPES[shape](size, entry == "python").replace("VALUE", value)
    # Blank lines keep a script from counting as minified.
    return _FUNCTIONS.get(entry, _SCRIPT) % body + "\n" * (size // 250)
