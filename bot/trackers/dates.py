"""Reads the dates of a tracker export, whose format follows the site's or the spreadsheet's."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from dateutil import parser

from faultcast.bot.trackers.months import english_month
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.userfiles import excerpt

_REMEDY = "Set tracker.date_format in the settings, such as '%d/%m/%Y %H:%M'."
_NUMERIC = re.compile(r"(?<![\d:])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{1,2})(?![\d:])\.?")
_ORDERS = {"day": (2, 1, 0), "month": (2, 0, 1), "year": (0, 1, 2)}  # where Y, M and D stand
_WORD = re.compile(r"(\d{1,2}[月월]|[^\W\d_]+)\.?")
_COUNTED = re.compile(r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]")
_HALF_DAYS = {
    "AM": re.compile(r"上午|午前|오전|\bvorm\.|\ba\. ?m\."),
    "PM": re.compile(r"下午|午後|오후|\bnachm\.|\bp\. ?m\."),
}
_FILLERS = re.compile(r"\b(?:de|à|às|um|Uhr|kl|klo|\u0433)\b\.?|(?<=\d)\.(?= )")
_LONGEST_DATE = 64
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# A missing time is the day's end, so that no commit of that day counts as newer than the report.
_END_OF_DAY = time(23, 59, 59)
_WHOLE_DATE = re.compile(  # dateutil would fill in missing parts from today's date
    r"\d([-/.]) ?\d{1,2}\1 ?\d|(\d\W*[A-Za-z]{3,}\W*|[A-Za-z]{3,}\W*\d{1,2}[ ,/-]+)\d{2,4}\b(?!:)"
    r"|\d{4}\W+[A-Za-z]{3}\W+\d{1,2}\b(?!:)"
)


def read_dates(written: Mapping[str, str], date_format: str | None, today: date) -> dict[str, int]:
    """Turn dates into seconds since the epoch. `written` maps each to its place in the file.

    Dates without a zone are UTC. One date such as 13/01/2024 settles the order for all.
    """
    days = {} if date_format else _numeric_days(written, today)
    seconds = {}
    for text, place in written.items():
        try:
            if len(text) > _LONGEST_DATE:
                raise ValueError(text)
            moment = _by_format(text, date_format) if date_format else _parse(text, days.get(text))
            seconds[text] = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError, re.error) as error:
            problem = f"does not fit {date_format!r}" if date_format else "is not a known date"
            raise FaultcastError(f"{place}: {excerpt(text)} {problem}. {_REMEDY}") from error
    return seconds


def _by_format(text: str, date_format: str) -> datetime:
    date_format, named = re.subn(r"%[bB]\.?", "%b", date_format)
    if named:
        text = _with_english_months(text)
    if "%p" in date_format:
        for english, foreign in _HALF_DAYS.items():
            text = foreign.sub(english, text)
    moment = datetime.strptime(" ".join(text.split()), date_format)
    return moment if re.search("%[HIXc]", date_format) else _at_the_end(moment)


def _parse(text: str, day: date | None) -> datetime:
    """Parse one date. `day` is the day that was chosen for it, if its numbers are ambiguous."""
    if days := _SPREADSHEET_DAYS.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _SPREADSHEET_EPOCH + timedelta(seconds=seconds if days[1] else seconds + 86_399)
    text = " ".join(text.split())
    if _NUMERIC.search(text):
        if day is None:
            raise ValueError(text)
        text = _NUMERIC.sub(day.isoformat(), text, 1)
    text = re.sub(r"^(\d{4})\. ?(\d\d?)\. ?(\d\d?)\.", r"\1-\2-\3", text)
    text = _COUNTED.sub(r"\1-\2-\3 ", text)
    for english, foreign in _HALF_DAYS.items():
        if foreign.search(text):
            text = f"{foreign.sub(' ', text)} {english}"
    text = " ".join(_FILLERS.sub("", _with_english_months(text)).split())
    if not _WHOLE_DATE.search(text):
        raise ValueError(text)
    moment = parser.parse(text)
    return moment if ":" in text else _at_the_end(moment)


def _with_english_months(text: str) -> str:
    return _WORD.sub(lambda word: english_month(word[1]) or word[0], text)


def _at_the_end(day: datetime) -> datetime:
    return datetime.combine(day, _END_OF_DAY, day.tzinfo)


def _numeric_days(written: Mapping[str, str], today: date) -> dict[str, date]:
    """The days of dates such as 24/03/05, in the one order that fits the whole file."""
    readings = {text: found for text in written if (found := _readings(" ".join(text.split())))}
    if not readings:
        return {}
    fitting = [order for order in _ORDERS if all(order in days for days in readings.values())]
    # No report is opened in the future, which rules out most wrong places for a short year.
    latest = today + timedelta(days=1)
    past = [
        order
        for order in fitting
        if all(days[order].year <= latest.year for days in readings.values())
    ]
    orders = past or fitting
    for text, found in readings.items():
        if len({found.get(order) for order in orders or ("day", "month")}) > 1:
            choices = " or the ".join(orders or ("day", "month"))
            raise FaultcastError(
                f"{written[text]}: the file's dates, such as {excerpt(text)}, do not show "
                f"whether the {choices} comes first. {_REMEDY}"
            )
    return {text: found[orders[0]] for text, found in readings.items()} if orders else {}


def _readings(text: str) -> dict[str, date]:
    """The day that the text means in each order that it allows."""
    readings = {}
    if match := _NUMERIC.search(text):
        numbers = match[1], match[3], match[4]
        for order, places in _ORDERS.items():
            year, month, day = (numbers[place] for place in places)
            with suppress(ValueError):
                pattern = "%Y %m %d" if len(year) == 4 else "%y %m %d"
                readings[order] = datetime.strptime(f"{year} {month} {day}", pattern).date()
    return readings
