"""The languages, by file extension. Each is imported when a file first needs it."""

from functools import cache
from importlib import import_module

from faultcast.mining.languages.interface import Language

# Each language's folder, and its extensions.
LANGUAGES = {
    "java": "java",
}
# Source code that is named in a report, but not read.
_UNREAD = {
    "C": "c h",
    "C#": "cs",
    "C++": "cc cpp cxx hh hpp",
    "Clojure": "clj cljc cljs",
    "Dart": "dart",
    "Go": "go",
    "Groovy": "groovy",
    "JavaScript": "js jsx mjs cjs vue",
    "JSP": "jsp",
    "AspectJ": "aj",
    "Kotlin": "kt kts",
    "Lua": "lua",
    "Objective-C": "m mm",
    "Perl": "pl pm",
    "PHP": "php",
    "Python": "py",
    "Ruby": "rb",
    "Rust": "rs",
    "Scala": "scala",
    "Shell": "sh bash bat cmd ps1",
    "SQL": "sql",
    "Swift": "swift",
    "TypeScript": "ts tsx",
    "Xtend": "xtend",
}
_FOLDER_OF = {each: folder for folder, listed in LANGUAGES.items() for each in listed.split()}
UNREAD_LANGUAGE_OF = {each: name for name, listed in _UNREAD.items() for each in listed.split()}
SOURCE_GLOBS = tuple(f"*.{extension}" for extension in _FOLDER_OF)


@cache
def load_language(folder: str) -> Language:
    language: Language = import_module(f"{__package__}.{folder}.language").LANGUAGE
    return language


def extension_of(path: str) -> str:
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return extension if dot else ""


def is_read(path: str) -> bool:
    return extension_of(path) in _FOLDER_OF


def language_of(path: str) -> Language:
    """A file in an unread language follows Java's habits for tests and folders."""
    return load_language(_FOLDER_OF.get(extension_of(path), "java"))
