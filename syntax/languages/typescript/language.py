"""TypeScript, which reads as JavaScript does but for its two grammars."""

from msgspec.structs import replace

from faultcast.syntax.languages.javascript.language import LANGUAGE as JAVASCRIPT

LANGUAGE = replace(
    JAVASCRIPT, name="TypeScript", grammar="tree_sitter_typescript:language_typescript"
)
TSX = replace(LANGUAGE, grammar="tree_sitter_typescript:language_tsx")
