"""Finds the parameters and local variables in squeezed code, and where they hide other names."""

import re
from collections import Counter
from collections.abc import Set

from msgspec import Struct, field

from faultcast.syntax.languages.java.lexical import LETTER, LETTERS, WORD, last_word

_NOT_TYPES = frozenset(
    b"return throw else case assert yield when do new instanceof extends implements throws".split()
)
_ENDS_A_DECLARATOR = rb"(?:\[\])*+(?:[=;,):&|?]|->| when\b)"
_MORE_NAMES = rb"(?:,%b){0,30}+" % WORD
_DECLARATOR_END = re.compile(_ENDS_A_DECLARATOR)
_LAMBDA_LIST_END = re.compile(rb"%b\)->" % _MORE_NAMES)
_TYPE_ARGUMENTS = re.compile(rb"<(?<!<<)(?:[\w$\x80-\xff.,? \[\]<>]|&(?!&))*+(?<=>)\Z")
_NEGATED_TEST = re.compile(rb"!\([^;{}&|]*instanceof [^;{}&|()]*\Z")
_TOKEN = re.compile(rb"[(){};,]|->|(?<![.\w$\x80-\xff])(?<!::)%b|:" % WORD)
_LIST_END = re.compile(rb"(?:\[\])*+%b(?:[=;]|\)->)" % _MORE_NAMES)
_WORD_END = re.compile(rb"(?!%b|\()" % LETTER)
_GOES_BEFORE = LETTERS + b"."
_SPACE = ord(" ")
_PAIRS = (b"{}", b"()")
_MOST_SEARCHES = 300  # more would cost the square of a hostile file's size
_LOOK_BACK = 200


def free_names(code: bytes, names: Set[bytes], *, is_one_method: bool) -> set[bytes]:
    """Those of the names that stand somewhere outside the scope of a variable so called."""
    if len(names) > _MOST_SEARCHES:
        return _free_by_scopes(code, names)
    free, undecided = set(), set()
    for name in names:
        is_free = _is_free_at_first(code, name, is_one_method)
        if is_free is None:
            undecided.add(name)
        elif is_free:
            free.add(name)
    return free | _free_by_scopes(code, undecided) if undecided else free


def _is_free_at_first(code: bytes, name: bytes, is_one_method: bool) -> bool | None:
    """What the name's first place shows, which is most often enough."""
    at = -1
    for _ in range(_MOST_SEARCHES):
        at = code.find(name, at + 1)
        if at < 1:
            return None
        before, end = code[at - 1], at + len(name)
        if before not in _GOES_BEFORE and _WORD_END.match(code, end) and code[at - 2 : at] != b"::":
            break
    else:
        return None
    if not _DECLARATOR_END.match(code, end):
        return True
    previous = last_word(code[max(0, at - 12) : at - 1]) if before == _SPACE else b""
    if _follows_a_type(code, at, previous):
        # A parameter or an outermost local of the only method hides the name to the end.
        braces, parentheses = (code.count(a, 0, at) - code.count(b, 0, at) for a, b in _PAIRS)
        is_outermost = (braces, parentheses) == (1, 0) or code.find(b"{", 0, at) < 0
        may_be_pattern = code.find(b"instanceof ", max(0, at - _LOOK_BACK), at) >= 0
        return False if is_one_method and is_outermost and not may_be_pattern else None
    may_be_listed = before in b"(," and _LIST_END.match(code, end)
    return None if may_be_listed or code.startswith(b"->", end) else True


def _free_by_scopes(code: bytes, names: Set[bytes]) -> set[bytes]:
    scopes, free, previous = _Scopes(), set(), b""
    for token in _TOKEN.finditer(code):
        text, (start, end) = token[0], token.span()
        if text in (b"(", b"{"):
            scopes.open(is_brace=text == b"{")
        elif text in (b")", b"}"):
            scopes.close(before_else=code.startswith(b"else", end))
        elif text in (b";", b",", b":", b"->", b"case", b"instanceof"):
            scopes.note(text)
        elif _follows_a_type(code, start, previous) and _DECLARATOR_END.match(code, end):
            is_negated = _NEGATED_TEST.search(code, max(0, start - _LOOK_BACK), start)
            scopes.declare(text, outlives_test=scopes.top.in_pattern and bool(is_negated))
        elif text not in names or code.startswith(b"(", end):
            pass
        elif code.startswith(b"->", end) and not scopes.top.in_case:
            scopes.declare_passing(text)
        elif previous in (b"(", b",") and scopes.is_in_a_list(code, end, previous):
            scopes.declare(text)
        elif not scopes.visible[text]:
            free.add(text)
        previous = text
    return free


def _follows_a_type(code: bytes, at: int, previous: bytes) -> bool:
    before = code[at - 1 : at]
    if before == b">":  # or a comparison, as in `a>b`
        return bool(_TYPE_ARGUMENTS.search(code, max(0, at - _LOOK_BACK), at))
    return before == b"]" or (before == b" " and previous not in _NOT_TYPES)


class _Bracket(Struct):
    is_brace: bool
    lasting: list[bytes] = field(default_factory=list)  # in scope until the bracket closes
    passing: list[bytes] = field(default_factory=list)  # until its current statement ends
    # What that statement has shown itself to be.
    declares: bool = False
    in_case: bool = False
    in_pattern: bool = False


class _Scopes:
    """The variables in scope, as code is read from left to right."""

    def __init__(self) -> None:
        self.visible: Counter[bytes] = Counter()
        self.top = _Bracket(is_brace=True)
        self._outer: list[_Bracket] = []

    def open(self, *, is_brace: bool) -> None:
        self._outer.append(self.top)
        self.top = _Bracket(is_brace)

    def close(self, *, before_else: bool) -> None:
        if not self._outer:
            return
        self._forget(self.top.passing)
        closed, self.top = self.top, self._outer.pop()
        if closed.is_brace:
            self._forget(closed.lasting)
            if self.top.is_brace and (self.top.in_pattern or not before_else):
                self._forget(self.top.passing)
                self.top.in_pattern = False
        elif closed.in_pattern and not self.top.is_brace:  # a test inside a longer condition
            self.top.lasting += closed.lasting
        else:  # what a header declares belongs to the statement or lambda after it
            self.top.passing += closed.lasting
        self.top.in_pattern |= closed.in_pattern and not closed.is_brace

    def note(self, token: bytes) -> None:
        top = self.top
        if token == b";" or (token == b"," and not top.is_brace):
            self._forget(top.passing)
        if token == b";":
            top.declares = top.in_pattern = False
        top.in_pattern |= token == b"instanceof"
        top.in_case = token == b"case" or (top.in_case and token in (b",", b"instanceof"))

    def is_in_a_list(self, code: bytes, end: int, previous: bytes) -> bool:
        """Whether the name that ends here is declared, as in `int a,b;` and `(a,b)->`."""
        if previous == b"," and self.top.declares and not self.top.in_pattern:
            return bool(_DECLARATOR_END.match(code, end))
        return bool(_LAMBDA_LIST_END.match(code, end))

    def declare(self, name: bytes, *, outlives_test: bool = False) -> None:
        top = self.top
        if top.in_case or (top.in_pattern and top.is_brace):
            self.declare_passing(name)
            return
        if outlives_test:  # `if(!(a instanceof B b))return;`
            top = next((scope for scope in self._outer[:-9:-1] if scope.is_brace), top)
        else:
            top.declares = True
        top.lasting.append(name)
        self.visible[name] += 1

    def declare_passing(self, name: bytes) -> None:
        self.top.passing.append(name)
        self.visible[name] += 1

    def _forget(self, names: list[bytes]) -> None:
        while names:
            self.visible[names.pop()] -= 1
