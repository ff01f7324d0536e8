"""The languages, by file extension. Each is imported when a file first needs it."""

from functools import cache, lru_cache
from importlib import import_module

from faultcast.syntax.languages.interface import Language

# Each language's folder and its extensions. "folder:NAME" is a variant with its own grammar.
LANGUAGES = {
    "java": "java",
    "kotlin": "kt kts",
    "python": "py pyw",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "typescript:TSX": "tsx",
    "go": "go",
    "csharp": "cs",
    "c": "c",
    "cpp": "cc cpp cxx c++ cppm h hh hpp hxx h++ inl ipp tpp",
    "rust": "rs",
}
# Source code that is named in a report, but not read.
_UNREAD = {
    "AspectJ": "aj",
    "Batch": "bat cmd",
    "Clojure": "clj cljc cljs",
    "Dart": "dart",
    "Elixir": "ex",
    "F#": "fs",
    "Groovy": "groovy",
    "JSP": "jsp",
    "Lua": "lua",
    "Objective-C": "m mm",
    "Perl": "pl pm",
    "PHP": "php",
    "PowerShell": "ps1",
    "Ruby": "rb",
    "Scala": "scala",
    "Shell": "sh bash bats",
    "SQL": "sql",
    "Svelte": "svelte",
    "Swift": "swift",
    "Tcl": "tcl",
    "Visual Basic": "vb",
    "Vue": "vue",
    "Xtend": "xtend",
}
_ENTRY_OF = {each: entry for entry, listed in LANGUAGES.items() for each in listed.split()}
UNREAD_LANGUAGE_OF = {each: name for name, listed in _UNREAD.items() for each in listed.split()}
SOURCE_GLOBS = tuple(f":(icase)*.{extension}" for extension in _ENTRY_OF)
FOLDERS = tuple(entry for entry in LANGUAGES if ":" not in entry)


@cache
def load_language(entry: str) -> Language:
    folder, _, variant = entry.partition(":")
    module = import_module(f"{__package__}.{folder}.language")
    language: Language = getattr(module, variant or "LANGUAGE")
    return language


@lru_cache(maxsize=1 << 16)  # several stages ask about every path of a repository
def extension_of(path: str) -> str:
    """In lower case, since compilers take `Pay.CPP` as they take `Pay.cpp`. But `.C` means C++."""
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    if extension == "C":
        return "cpp"
    return extension.lower() if dot else ""


def is_read(path: str) -> bool:
    return extension_of(path) in _ENTRY_OF


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def folder_of_language(path: str) -> str:
    return _ENTRY_OF[extension_of(path)].partition(":")[0]


def language_of(path: str) -> Language:
    """A file in an unread language follows Java's habits for tests and folders."""
    return load_language(_ENTRY_OF.get(extension_of(path), "java"))
