"""The forecast as one HTML page that loads nothing. Its scripts draw the map, table and stories."""

import base64
import hashlib
import json
from collections import defaultdict
from importlib.resources import files
from itertools import count

import jinja2
from markupsafe import Markup, escape

from faultcast.bot.report.forecast import wording
from faultcast.bot.report.forecast.schema import CitedChange, Forecast
from faultcast.bot.report.render import wording as common
from faultcast.bot.report.render.escape import QUOTATION, log_line, visible
from faultcast.bot.report.render.formats import json_line
from faultcast.models.scorers.registry import SCORERS

_SCRIPTS = ("dom", "names", "address", "tree", "layout", "map", "table", "story", "main")
_MAPPED_FUNCTIONS = 30_000  # the riskiest, which keeps the page of a huge repository small


def render_page(forecast: Forecast) -> str:
    style, script = _read("page.css"), "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        text=log_line,
        sentence=_sentence,
        percent=common.percent,
        counted=common.count,
        day=common.day,
    )
    return environment.from_string(_read("page.html.j2"), {"words": wording}).render(
        forecast=forecast,
        names=common.short_names(wording.release_paths(forecast)),
        policy=policy,
        style=Markup(style),
        script=Markup(script),
        data=Markup(json_line(_data(forecast)).replace("<", r"\u003c")),
    )


def _data(forecast: Forecast) -> str:
    """The page's JSON. Each reason and fix is listed once, and files name it by its number."""
    reasons: dict[str, int] = defaultdict(count().__next__)
    fixes: dict[CitedChange, int] = defaultdict(count().__next__)
    scorers = list(forecast.files[0].places) if forecast.files else []
    planned = {
        (function.path, function.start): (
            step,
            [reasons[reason.text] for reason in function.reasons],
        )
        for step, function in enumerate(forecast.plan.functions, 1)
    }
    risks = (function.risk for own in forecast.functions_by_file.values() for function in own)
    least = min(sorted(risks)[-_MAPPED_FUNCTIONS:], default=0)

    def functions_in(path: str) -> list[tuple[object, ...]]:
        return [
            (visible(name), visible(owner), start, lines, past, round(risk, 3), *in_plan)
            for name, owner, start, lines, past, risk in sorted(
                forecast.functions_by_file.get(path, []), key=lambda function: -function.risk
            )
            if (in_plan := planned.get((path, start), ())) or risk >= least
        ]

    rows = [
        (  # main.js names these
            visible(file.path),
            round(file.risk, 5),
            wording.fixes_to_expect(file),
            file.lines,
            file.fixes,
            int(file.changed is not False),
            [round(file.places[name], 3) for name in scorers],
            [reasons[reason.text] for reason in file.reasons],
            [fixes[fix] for fix in file.latest_fixes],
            functions_in(file.path),
        )
        for file in forecast.files
    ]
    data = {
        "at": forecast.at,
        "address": forecast.address,
        "scorers": [SCORERS[name] for name in scorers],
        "files": rows,
        "reasons": list(map(visible, reasons)),
        "fixes": [(fix.commit, common.day(fix.time), visible(fix.subject)) for fix in fixes],
    }
    return json.dumps(data, separators=(",", ":"))


def _sentence(text: str) -> Markup:
    return Markup(QUOTATION.sub(r"<code>\1</code>\2", str(escape(log_line(text)))))


def _read(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
