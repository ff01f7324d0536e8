# ruff: noqa: RUF001
"""The names of the months in the languages that Jira and spreadsheets write."""

import unicodedata
from functools import cache

# A line for each month. Any start of a name stands for it too, if no other month starts so.
_NAMES = """
jan january januar januari janvier enero janeiro gennaio ianuarie jänner styczeń stycznia leden \
    ledna tammikuuta ocak январь января січень січня
feb february februar februari février febrero fevereiro febbraio februarie luty lutego únor února \
    helmikuuta şubat февраль февраля лютий лютого
mar march märz mrz maerz mars marts maart mrt marzo março martie március marzec marca březen \
    března maaliskuuta март марта березень березня
apr april avril abril aprile aprilie április kwiecień kwietnia duben dubna huhtikuuta nisan \
    апрель апреля квітень квітня
may mai mei maj mayo maio maggio május maja květen května toukokuuta mayıs май мая травень травня
jun june juni juin junio junho giugno iunie június czerwiec czerwca červen června čvn kesäkuuta \
    haziran июнь июня червень червня
jul july juli juillet julio julho luglio iulie július lipiec lipca červenec července čvc \
    heinäkuuta temmuz июль июля липень липня
aug august augustus augusti août agosto augusztus sierpień sierpnia srpen srpna elokuuta ağustos \
    август августа серпень серпня
sep september septembre septiembre setembro settembre septembrie szeptember wrzesień września \
    září syyskuuta eylül сентябрь сентября вересень вересня
oct october oktober octobre octubre outubro ottobre octombrie październik października říjen \
    října lokakuuta ekim октябрь октября жовтень жовтня
nov november novembre noviembre novembro noiembrie listopad listopada listopadu marraskuuta kasım \
    ноябрь ноября листопад листопада
dec december dezember desember décembre diciembre dezembro dicembre decembrie grudzień grudnia \
    prosinec prosince joulukuuta aralık декабрь декабря грудень грудня
"""
_SHORTEST = 3
_CHINESE = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")


@cache
def english_month(word: str) -> str | None:
    """The English abbreviation, such as "oct" for "Okt", "octobre" or "10月"."""
    word = _plain(word)
    names = _names()
    if word in names:
        return names[word]
    months = {month for name, month in names.items() if name.startswith(word)}
    return months.pop() if len(months) == 1 and len(word) >= _SHORTEST else None


@cache
def _names() -> dict[str, str]:
    names: dict[str, str] = {}
    for number, line in enumerate(_NAMES.strip().split("\n"), 1):
        counted = (f"{number}月", f"{number:02}月", f"{number}월", f"{_CHINESE[number - 1]}月")
        names |= {_plain(name): line[:3] for name in (*line.split(), *counted)}
    return names


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
