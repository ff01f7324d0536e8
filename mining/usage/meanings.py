"""What a name may refer to: a declaration, a module, or something that cannot be followed."""

from enum import Enum, auto
from typing import NamedTuple

from faultcast.syntax.languages.name_rules import Declaration
from faultcast.syntax.names.file_names import FileNames


class Unknown(Enum):
    OUTSIDE = auto()  # it refers to something that cannot be followed
    PERHAPS = auto()  # something out of sight, such as a library's base class, may declare it


class Declared(NamedTuple):
    file: FileNames
    declaration: Declaration


class Module(NamedTuple):
    """A package has no paths, since any file may declare that it belongs to it."""

    importer: FileNames
    name: str
    paths: tuple[str, ...]


Meaning = Declared | Module | Unknown
OUTSIDE: list[Meaning] = [Unknown.OUTSIDE]
PERHAPS: list[Meaning] = [Unknown.PERHAPS]


def declared_in(meanings: list[Meaning]) -> list[Declared]:
    return list(dict.fromkeys(each for each in meanings if isinstance(each, Declared)))


def surely_declared_in(meanings: list[Meaning]) -> list[Declared]:
    """Nothing where something out of sight comes first, such as a Kotlin lambda's receiver."""
    return [] if meanings[:1] == PERHAPS else declared_in(meanings)


def is_found(meanings: list[Meaning]) -> bool:
    return any(each is not Unknown.PERHAPS for each in meanings)


def only_perhaps(meanings: list[Meaning]) -> list[Meaning]:
    """For a place that may hold the name: what cannot be followed there proves nothing."""
    return [Unknown.PERHAPS if each is Unknown.OUTSIDE else each for each in meanings]
