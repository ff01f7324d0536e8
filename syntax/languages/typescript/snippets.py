"""What `verify` writes into TypeScript code."""

from msgspec.structs import replace

from faultcast.syntax.languages.javascript.snippets import SNIPPETS as JAVASCRIPT

SNIPPETS = replace(
    JAVASCRIPT,
    empty_results=lambda function, result: [
        b"(0 as number) ? (%b) : (undefined as never)" % result
    ],
    never=b"(false as boolean) && (%b)",
    always=b"(true as boolean) || (%b)",
)
