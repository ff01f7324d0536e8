"""Finds what looks like a secret in code or prose, so that no output repeats it.

A secret gives itself away in one of three ways: by its own shape, by the name that it is assigned
to or compared with, or by being a long run of random characters.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

MASK = "***"

Span = tuple[int, int]

# Each pattern's last matching group is the secret.
_SHAPES = (
    # Tokens that start with their issuer's prefix.
    r"(?<![A-Za-z0-9])((?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-"
    r"|xox[a-z]-|xapp-|AIza|ya29\.|GOCSPX-|pypi-AgE|shp(?:at|ss|ca)_|do[por]_v1_|dckr_pat_|ATATT"
    r"|AGE-SECRET-KEY-)[\w-]{8,}|(?:sk-|key-|npm_|hf_|hvs\.|dapi)(?=[\w-]{0,40}\d)[\w-]{20,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{12,}|SG\.[\w-]{16,99}\.[\w-]{16,}|(?<![\w-])eyJ[\w-]{8,}+\.[\w.-]{8,})",
    r"PRIVATE KEY(?: BLOCK)?-----(?:[\s\"'+,]|\\[nr]){0,200}+"
    r"((?:[A-Za-z0-9+/=]{16}|Proc-Type)(?:[\w+/=\s\"',:\\]|-(?!----))*)",
    # The password in a URL, a token in the place of its user, and the path of a webhook.
    r"://[^\s/:@\"'`]{0,200}+:([^\s/\"'`]{1,200})@",
    r"://((?=[\w-]{0,40}\d)[\w-]{16,200})[:@](?!\d+\b)",
    r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,})",
    # The last argument of a call that logs in, as in `SetBasicAuth("ann", "…")`.
    r"(?i:auth|credentials?|getConnection|log_?in|sign_?in|authenticate)\w{0,20} ?=? ?\("
    r"[^()\n]{1,200}, ?[\"']([^\"'\s]{1,200})[\"']\)",
    # The value of an Authorization header.
    r"(?i:authorization)\W{1,8}(?:Bearer|Basic|[Tt]oken) +([\w.~+/=-]{4,})",
    r"\b(?:Bearer|Basic) +((?=[\w.~+/-]{0,60}(?:[\d=]|[a-z][A-Z]))[\w.~+/=-]{8,})",
)

# A name is matched word by word: `dbPassword` is read as `db_password`.
_SECRET_WORD = (
    r"pass_?(?:word|wd|phrase|code)s?|pwd?|secrets?|credentials?|authorization"
    r"|(?:api|access|secret|private|signing|encryption|license|master|account|app|auth)_?keys?"
    r"|(?:api|access|auth|bearer|refresh|session|bot|admin)_?tokens?"
    r"|(?<=[a-z]_)pass|[a-z]+(?:password|secret)"
)
_DOUBTFUL_WORD = r"tokens?|keys?|auth|pass|pin|salt|cookie|signature|sig|hmac|creds?"
_NAME = r"(?<![\w-])[\w-]{0,60}?(?i:pass|pw|secret|cred|auth|key|token|pin|salt|cookie|sig|hmac)"

_PREFIX = r"(?:[A-Za-z@$]{1,2}8?#*)?"  # as in b"…", @"…" and r#"…"#
_LITERAL = (
    rf"{_PREFIX}(?P<quote>\"\"\"|'''|[\"'`\u02cb])"
    r"(?P<value>(?:\\.|(?!(?P=quote))(?:[^\n`]|(?<=\"\"\"|''')\n|\n(?=[^\"']{0,999}(?:\"\"\"|''')))"
    r")*+)"
)
_COMPARE = r"(?:[=!]==?|\.\w{0,12}(?i:eq|compare)\w{0,16}\()"
_WRAPPERS = r"(?:(?:new )?[\w.:\[\]&<>!]{0,40}[(\[{]\s*+){0,3}"  # as in String::from("…")
# What may stand between a name and its value.
_ASSIGNED = (
    r"(?:[\"'`\u02cb]?[\])]{0,2}(?:\[\w*\])?(?:\.\w{1,20}\(\))?"
    r"(?:\??: ?[\w&'.<>\[\]|? ]{1,40}?| string| \{(?: get;[\w; ]{0,20}|…)\})?"
    rf"\s*+(?:{_COMPARE}|=>|[:+?|]{{0,2}}=|\|\||\?[?:]|or |(?:not )?in |\.unwrap_or\w*\()"
    r"|(?<=\w)[\"']?:|(?:\(\))?[\w :>&-]{0,20}[{:]\s*+return |\(\) *(?::[\w ?]+)?=>?)"
    r"\s*+(?:[\w.]{1,60} (?:\|\||\?[?:]|or) )?"
)
_PASSED = r"(?:[({]|[\"']?, ?(?:default=)?| ++(?:to |is )?|>)\s*+"
# A value that a condition chooses, as in `password = isTest ? "…" : other`.
_CHOICE = (
    r"[\"']?(?:\??: ?[\w&'.<>\[\]|? ]{1,40}?)?\s*+(?::?=(?![=>])|:)"
    r"(?=[^;\n]{0,200}?(?:\s\?\s|\b(?:if|when|match|switch)\b))(?P<rest>[^;\n]{0,600})"
)
_IN_A_BRANCH = r"(?:\s[?:]|\belse|[-=]>|[){])\s*+"
# `settings["name"]` and `getenv("NAME")` only say where the secret is kept.
_LOOKUP = r"(?i)\w\[$|(?:get|env|var|read|load|prompt|input)\w*!?\($"
_IN_QUOTED_JSON = r'(?:\\")?[:=] ?\\"(?P<value>[^\\]*)'
_BARE_VALUE = (
    r"(?P<link>=|: ?| = | to | is | )(?P<value>[^\s\"'`\u02cb;,&<>(){}\[\]=]++=*+)(?![(\[{<\"'])"
)

# Something that a program fills in, such as `${NAME}`, `{name}`, `%s` or `<password>`.
_PLACEHOLDER = r"\W*|[$#]?\{.*|\$\(?[A-Za-z_]+\)?|%(?:\(\w+\))?[a-z]|<.*>|(?:Bearer|Basic) \W.*"
_CODE_WITH_DIGITS = (
    r"(?i:.*(?:int|float|utf-?|sha-?|base|oauth|[hr]s|ed|aes-?|\bv)\d.*)|\w+[.:]+\D.*"
)
_RUN = r"[A-Za-z0-9+/_-]{20,}=*"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_COMMIT_ID_LENGTHS = (40, 64)

# Patterns are compiled when they are first needed, since most runs never need most of them.
_compiled = lru_cache(maxsize=None)(re.compile)


def masked(text: str, within: str = "") -> str:
    """Returns `text` with `***` in the place of each secret. Call it before shortening a text.

    If `text` is only a part of a statement, pass the statement as `within`. A part such as
    `"hunter2"` does not show by itself that it is a password.
    """
    spans = list(_secret_spans(text))
    for start, end in _secret_spans(within):
        # The part may hold only some lines of a secret.
        lines = (line.strip("\"'+, \t") for line in re.split(r"[\r\n]|\\n", within[start:end]))
        for secret in map(re.escape, filter(None, lines)):
            spans += [found.span() for found in re.finditer(rf"(?<!\w){secret}(?!\w)", text)]
    parts, shown_from = list[str](), 0
    for start, end in sorted(spans):
        if start > shown_from or not parts:
            parts += [text[shown_from:start], MASK]
        shown_from = max(shown_from, end)
    return "".join([*parts, text[shown_from:]])


@lru_cache(maxsize=256)
def _secret_spans(text: str) -> tuple[Span, ...]:
    if not text:
        return ()
    shapes = _compiled("|".join(_SHAPES)).finditer(text)
    spans = [*(found.span(found.lastindex or 0) for found in shapes), *_named_values(text)]
    spans += [run.span() for run in _compiled(_RUN).finditer(text) if _is_random(run)]
    return tuple(span for span in spans if not re.fullmatch(_PLACEHOLDER, text[slice(*span)]))


def _named_values(text: str) -> Iterator[Span]:
    """The values that are assigned to, compared with or passed along with a secret's name."""
    for name in _compiled(_NAME + r"[\w-]{0,60}(?<!-)").finditer(text):
        words = "_".join(re.findall(_PIECE, name[0])).lower()
        if not re.search(rf"(?:^|_)(?:{_SECRET_WORD}|{_DOUBTFUL_WORD})(?:_|$)", words):
            continue
        for value, is_assigned in _values_near(text, name):
            if _suits_name(words, value["value"], is_assigned):
                yield value.span("value")


def _values_near(text: str, name: re.Match[str]) -> Iterator[tuple[re.Match[str], bool]]:
    """Each value beside a name, and whether it is surely the value of that name."""
    before = text[max(0, name.start() - 200) : name.start()]
    # In `"Password: " + name + "!"`, the quote after the name ends a string and starts none.
    is_in_string = before.rpartition("\n")[2].count('"') % 2 == 1
    if value := _compiled(_ASSIGNED + _WRAPPERS + _LITERAL).match(text, name.end()):
        link = text[name.end() : value.start("quote")]
        ends_string = is_in_string and value["quote"] == '"' and '"' not in link
        is_lookup = re.search(_LOOKUP, link)
        if not ends_string and not (value["quote"] == "`" and before.count("`") % 2):
            yield value, not is_lookup
            while value := _compiled(rf".{{1,3}}?(?:\s*+[,+]\s*+|\s++){_LITERAL}").match(
                text, value.end()
            ):
                if not re.search(r"[(\[{]", link) and "+" not in value[0][:6]:
                    break
                yield value, not is_lookup
    elif value := _compiled(_PASSED + _WRAPPERS + _LITERAL).match(text, name.end()):
        is_setter = text[name.end()] in "({" and re.match(r"(?i)set|with|pass|secret", name[0])
        is_pair = re.search(r"(?i)(?:put|set|add|env|get|cmp|equal|compare)\w*\([\"']?$", before)
        yield value, bool(is_setter or is_pair or before.endswith("define "))
    elif value := _compiled(_BARE_VALUE).match(text, name.end()):
        # In a URL, a connection string or a command, a bare word is no variable.
        is_text = re.search(r"(?:[;?&\"']|\w )$", before) or name[0].startswith("--")
        is_variable = text[value.end() :].startswith(";") and not is_in_string
        if value["link"] == "=" and is_text and not is_variable:
            yield value, True
        elif value["link"] != " " or name[0].startswith("--"):
            is_number = value["value"].isdigit() and len(value["value"]) > 3
            yield value, is_number
    elif value := _compiled(_IN_QUOTED_JSON).match(text, name.end()):
        yield value, True
    if choice := _compiled(_CHOICE).match(text, name.end()):
        branch = _compiled(rf"{_IN_A_BRANCH}{_WRAPPERS}{_LITERAL}(?P=quote)(?!\s*[-=]>)")
        for value in branch.finditer(text, *choice.span("rest")):
            yield value, not re.search(_LOOKUP, text[value.start() : value.start("quote")])
    if re.search(r"(?:==|!=|\(|,) ?[\w.>-]*$", before):
        reversed_comparison = rf"{_LITERAL}(?P=quote)\s*+(?:{_COMPARE}|(?P<comma>,))\s*+[\w.>-]*$"
        if value := _compiled(reversed_comparison).search(
            text, name.start() - len(before), name.start()
        ):
            is_compared = re.search(r"(?i)(?:cmp|equal|compare)\w*\($", text[: value.start()][-40:])
            if not value["comma"] or is_compared:
                yield value, True


def _suits_name(words: str, value: str, is_assigned: bool) -> bool:
    """A password may be any text. With a vaguer name, the value must look like a secret too."""
    if is_assigned and re.search(rf"(?:^|_)(?:{_SECRET_WORD})(?:_\d+)?$", words):
        return True
    if re.search(r"[\s,(\\]|://|\[.{1,80}\]", value):
        return False
    if is_assigned and re.search(r"(?:^|_)(?:token|pin|pass)$", words):
        # A parser's tokens are short words or punctuation.
        return len(value) > 10 or (len(value) > 3 and bool(re.search(r"\d", value)))
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    if not is_mixed or len(value) < 7 or re.fullmatch(_CODE_WITH_DIGITS, value):
        return False
    is_vague = not re.search(rf"(?:^|_)(?:{_SECRET_WORD}|token)(?:_|$)", words)
    is_alphabet = "abcdefgh" in value.lower() and len(set(value)) == len(value)
    return not is_vague or (len(value) >= 12 and not is_alphabet and _share_in_words(value) < 0.5)


def _is_random(run: re.Match[str]) -> bool:
    text = run[0]
    if re.match(r"/[a-z]+/.*/", text):  # a path, which may lead through a temporary folder
        return False
    if re.fullmatch(r"(?:0x)?[0-9a-fA-F_-]+", text):
        # Commit ids, UUIDs and numbers are hexadecimal too. They need a name to be secrets.
        is_quoted = run.string[: run.start()].endswith(('"', "'"))
        is_key = text.isalnum() and len(text) >= 32 and len(text) not in _COMMIT_ID_LENGTHS
        return is_quoted and is_key and len(set(text)) > 10 and "012345" not in text
    text = re.sub(r"\b[0-9a-f]{7,}\b|\d{5,}", "", text)
    pieces = re.findall(_PIECE, text)
    # Identifiers and paths are made of words. Random text keeps changing its kind of character.
    changes = len(pieces) - len(re.findall(r"[/_-]+", text))
    return len(text) >= 20 and changes >= max(6, len(text) / 5) and _share_in_words(text) < 0.45


def _share_in_words(text: str) -> float:
    """The share of the characters that stand in something that can be pronounced."""
    in_words = sum(
        len(piece)
        for piece in map(str.lower, re.findall(_PIECE, text))
        if len(piece) > 2
        and re.search(r"[aeiouy]", piece)
        and not re.search(r"[^aeiouy]{5}|q[^ul]|[jvwxz][^aeiouy][^aeiouy]|[^aeiouynb][jzx]", piece)
    )
    return in_words / max(1, len(re.sub(r"[/_-]", "", text)))
