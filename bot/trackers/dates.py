"""Reads the dates of a tracker export, whose format follows the site's or the spreadsheet's."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta

from dateutil import parser

from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.userfiles import excerpt

_REMEDY = "Set tracker.date_format in .github/faultcast.yml, such as '%d/%m/%Y %H:%M'."
_NUMERIC = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?\d{2,4}\b")
_LONGEST_DATE = 64
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# A missing time is the day's end, so that no commit of that day counts as newer than the report.
_END_OF_DAY = time(23, 59, 59)
_WHOLE_DATE = re.compile(  # dateutil would fill in missing parts from today's date
    r"\d([-/.]) ?\d{1,2}\1 ?\d|(\d\W*[A-Za-z]{3,}\W*|[A-Za-z]{3,}\W*\d{1,2}[ ,/-]+)\d{2,4}\b(?!:)"
)


def read_dates(written: Mapping[str, str], date_format: str | None) -> dict[str, int]:
    """Seconds since the epoch for each text in `written`, which says where the text stands.

    Dates without a zone are UTC. One date such as 13/01/2024 settles the order for all.
    """
    day_first = date_format is None and _is_day_first(written)
    seconds = {}
    for text, place in written.items():
        try:
            date = _parse(" ".join(text.split()), date_format, day_first)
            seconds[text] = int(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError, re.error) as error:
            problem = f"does not fit {date_format!r}" if date_format else "is not a known date"
            raise FaultcastError(f"{place}: {excerpt(text)} {problem}. {_REMEDY}") from error
    return seconds


def _parse(text: str, date_format: str | None, day_first: bool) -> datetime:
    if date_format:
        date = datetime.strptime(text, date_format)
    elif days := _SPREADSHEET_DAYS.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _SPREADSHEET_EPOCH + timedelta(seconds=seconds if days[1] else seconds + 86_399)
    elif len(text) > _LONGEST_DATE or not _WHOLE_DATE.search(text):
        raise ValueError(text)
    else:
        date = parser.parse(text, dayfirst=day_first and bool(_NUMERIC.match(text)))
    return date if ":" in text else datetime.combine(date, _END_OF_DAY, date.tzinfo)


def _is_day_first(written: Mapping[str, str]) -> bool:
    pairs = {text: (int(m[1]), int(m[3])) for text in written if (m := _NUMERIC.match(text))}
    day_first = any(first > 12 for first, _ in pairs.values())
    month_first = any(second > 12 for _, second in pairs.values())
    if day_first == month_first:
        for text, (first, second) in pairs.items():
            if first != second:
                raise FaultcastError(
                    f"{written[text]}: the file's dates, such as {excerpt(text)}, do not show "
                    f"whether the day or the month comes first. {_REMEDY}"
                )
    return day_first
