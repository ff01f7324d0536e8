"""Finds the key, the type and the date among an export's columns, whatever they are called."""

import re
import unicodedata
from collections.abc import Sequence

from faultcast.mining.fixes.reports import BugKinds

# Each in order of preference, as `headings` spells them.
_KEYS = """
    issuekey workitemkey ticketkey vorgangsschlüssel clédeticket clédelademande clavedeincidencia
    chavedaitem chavedoitem chiaveticket ключзадачи ключпроблемы ключзапроса 问题关键字 事务密钥
    課題キー 이슈키 key schlüssel clé clave chave chiave sleutel klucz ключ 关键字 キー number
    issuenumber
"""
_DATES = """
    created createdat createdon createddate creationdate datecreated createdutc opened erstellt
    erstelltam création créé crééle datedecréation creada creado fechadecreación criado creato
    aangemaakt utworzono создано датасоздания 创建日期 创建时间 已创建 作成日 생성일
"""
_UPDATES = """
    updated updatedat updatedon updateddate lastupdated updatedutc aktualisiert miseàjour
    actualizada actualizado atualizado aggiornato bijgewerkt zaktualizowano обновлено 已更新 更新日
"""
_TYPES = "issuetype worktype workitemtype type"
_ABOUT_A_TYPE = re.compile(r"typ|tipo|kind|tracker|[ck]ategor|soort|rodzaj|тип|类型|タイプ|유형")
_ABOUT_ANOTHER_THING = re.compile(r"project|projekt|status|link|summary|title|description|^labels$")
_SHARE_OF_KINDS = 0.25


def headings(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).lower()) for cell in cells]


def key_column(names: Sequence[str]) -> int | None:
    return _named(names, _KEYS)


def date_column(names: Sequence[str]) -> int | None:
    return _named(names, _DATES)


def update_column(names: Sequence[str]) -> int | None:
    return _named(names, _UPDATES)


def type_column(names: Sequence[str], rows: Sequence[Sequence[str]], types: BugKinds) -> int | None:
    """Find the column of issue types, by its name or by values such as "Story"."""
    if (usual := _named(names, _TYPES)) is not None:
        return usual
    found = []
    for column, name in enumerate(names):
        if not _ABOUT_ANOTHER_THING.search(name):
            kinds = sum(types.is_a_kind(row[column]) for row in rows)
            if is_about_a_type(name) or kinds > _SHARE_OF_KINDS * len(rows):
                found.append((kinds, is_about_a_type(name), -column))
    return -max(found)[-1] if found else None


def is_about_a_type(name: str) -> bool:
    return bool(_ABOUT_A_TYPE.search(name)) and not _ABOUT_ANOTHER_THING.search(name)


def _named(names: Sequence[str], wanted: str) -> int | None:
    return next((names.index(name) for name in wanted.split() if name in names), None)
