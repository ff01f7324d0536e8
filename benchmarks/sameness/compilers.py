"""Asks each language's own parser for a digest of a file's syntax tree.

A digest leaves out comments, layout, and what else the language says has no meaning.
"""

import ast
import json
import os
import re
import subprocess
import warnings
from collections.abc import Callable
from pathlib import Path

ERROR = "error"
_PROGRAMS = Path(__file__).with_name("parsers")


def _run(*command: str | Path, text: str = "", **environment: str) -> str | None:
    done = subprocess.run(
        command,
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | environment,
    )
    return None if done.returncode else done.stdout


def _ask(paths: list[Path], *command: str | Path) -> list[str]:
    listed = "".join(f"{path}\n" for path in paths)
    return subprocess.run(
        command, input=listed, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.split()


def _python(path: Path) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(path.read_bytes(), "", "exec", ast.PyCF_ONLY_AST)
    except SyntaxError:
        return ERROR
    for node in ast.walk(code):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None  # a docstring
    return ast.dump(code)


def _preprocessed(path: Path) -> str:
    """A file cannot be parsed without its headers, so this is what the preprocessor makes of it."""
    text = re.sub(r"#\s*(include|error)\b", "#pragma skipped", path.read_text(errors="replace"))
    language = "c" if path.suffix == ".c" else "c++"
    output = _run("gcc", "-x", language, "-E", "-P", "-dD", "-undef", "-w", "-", text=text)
    if output is None:
        return ERROR
    output = re.sub(r"#pragma skipped.*|,(?=\s*\})", "", output)
    token = r"""(?m)^#define \w+\(?|\w*"(?:[^"\\]|\\.)*"|\w*'(?:[^'\\]|\\.)*'|\.?\d[\w.]*|\w+"""
    return " ".join(re.findall(token + r"|->|::|\+\+|--|&&|\|\||<<|[-+*/%&|^<>=!]=|\S", output))


def _rust(path: Path) -> str:
    text = re.sub(r"(?m)(^|[\s{;,])//[/!]+", r"\1// ", path.read_text())
    text = text.partition("\n#[cfg(test)]\nmod tests {")[0]
    command = ("rustc", "--edition=2021", "-Zunpretty=ast-tree", "-")
    tree = _run(*command, text=text, RUSTC_BOOTSTRAP="1")
    if tree is None:
        return ERROR
    places = (
        r"(?:<anon>:[\d: ]+|no-location )\(#\d+\)|AttrId\(\d+\)|Joint\w*|Alone|tokens: \w+|Lazy\w+"
    )
    tree = re.sub(r"Stmt \{[^{}]*kind: Empty,[^{}]*\},", "", re.sub(places, "", tree))
    items = re.split(r"\n {8}Item \{|\n {4}\],", tree)  # their order has no meaning
    return "".join(sorted("".join(item.split()) for item in items))


def _kotlin(paths: list[Path]) -> list[str]:
    compiler = Path(os.environ["KOTLIN_HOME"], "lib", "kotlin-compiler.jar")
    return _ask(paths, "java", "-cp", compiler, _PROGRAMS / "KotlinTrees.java")


def _csharp(paths: list[Path]) -> list[str]:
    home, folder = Path(os.environ["DOTNET_ROOT"]), paths[0].parent
    roslyn = max(home.glob("sdk/*/Roslyn/bincore"))
    runtime = max(home.glob("shared/Microsoft.NETCore.App/*"))
    own = [roslyn / f"Microsoft.CodeAnalysis{part}.dll" for part in ("", ".CSharp")]
    for library in own:
        (folder / library.name).symlink_to(library)
    framework = {"name": "Microsoft.NETCore.App", "version": runtime.name}
    (folder / "Trees.runtimeconfig.json").write_text(
        json.dumps({"runtimeOptions": {"framework": framework}})
    )
    references = [f"-r:{library}" for library in (*own, *runtime.glob("System*.dll"))]
    program = folder / "Trees.dll"
    _ask(
        [],
        home / "dotnet",
        roslyn / "csc.dll",
        f"-out:{program}",
        *references,
        _PROGRAMS / "Trees.cs",
    )
    return _ask(paths, home / "dotnet", program)


def _each(digest: Callable[[Path], str]) -> Callable[[list[Path]], list[str]]:
    return lambda paths: [
        tree if (tree := digest(path)) == ERROR else str(hash(tree)) for path in paths
    ]


def _typescript(paths: list[Path]) -> list[str]:
    return _ask(paths, "node", _PROGRAMS / "typescript.js")


# By the language's name. Each gives a digest or ERROR for each path.
DIGESTS: dict[str, Callable[[list[Path]], list[str]]] = {
    "C": _each(_preprocessed),
    "C++": _each(_preprocessed),
    "C#": _csharp,
    "Go": lambda paths: _ask(paths, "go", "run", _PROGRAMS / "trees.go"),
    "Java": lambda paths: _ask(paths, "java", _PROGRAMS / "JavaTrees.java"),
    "JavaScript": _typescript,
    "Kotlin": _kotlin,
    "Python": _each(_python),
    "Rust": _each(_rust),
    "TypeScript": _typescript,
}
