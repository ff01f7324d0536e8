"""TypeScript treats names as JavaScript does, but a call must give every required argument."""

from msgspec.structs import replace

from faultcast.syntax.languages.javascript.usage import RULES as JAVASCRIPT

RULES = replace(JAVASCRIPT, checks_argument_count=True)
