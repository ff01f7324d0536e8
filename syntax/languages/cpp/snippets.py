"""What `verify` writes into C++ code."""

from msgspec.structs import replace

from faultcast.syntax.languages.c.snippets import SNIPPETS as C

# A header may hold C or C++.
SNIPPETS = replace(C, empty_results=lambda function, result: [b"{}", b"0 ? (%b) : 0" % result])
