"""The sentences for what a change left behind. `{0}` names the unchanged code."""

_AGAINST_BASE = {
    "base wrote": "has changed it since the two parted. There it now has {2:120}",
    "base dropped": "has changed it since the two parted. There it no longer has {2:120}",
    "base removed": "has removed, renamed or moved it since the two parted",
}
PATTERNS = {
    # Places.
    "line": "line {0}",
    "line of file": "{0} line {1}",
    "place in function": "{0} (in {1})",
    "two places": "{0} and 1 more place",
    "more places": "{0} and {1} more places",
    # Names.
    "removed": "{1} is gone, but it is still used at {0}",
    "removed with file": "{1} is deleted with {2}, but it is still used at {0}",
    "renamed": "{1} became {2}, but the old name is still used at {0}",
    "out of reach": "{1} can no longer be had from {2}, but it is still used at {0}",
    "file deleted": "{1} is deleted, but it is still imported at {0}",
    "file moved": "{1} has moved, but it is still imported by its old path at {0}",
    "undefined": "Nothing defines {1} where it is used, at {0}",
    "undefined import": "{1} is imported from {2}, which does not define it",
    # Calls.
    "call missing": "{1} now needs {2}, which is not given in the call at {0}",
    "call too few": "{1} now needs more arguments than are given in the call at {0}",
    "call too many": "{1} now takes fewer arguments than are given in the call at {0}",
    "call unknown": "{1} no longer takes {2}, which is still given in the call at {0}",
    "call no overload": "The parameters of {1} changed, and no longer fit the call at {0}",
    "call shifted": "{1} has its parameters in a new order. What was meant for {2} now goes to "
    "{3} in the call at {0}",
    "call not awaited": "{1} is now asynchronous, but nothing waits for it in the call at {0}",
    "call nothing": "{1} can now return nothing, but its result is used with no test at {0}",
    # Siblings.
    "member unhandled": "{1} is new. The {2} other members are handled at {0}, but not this one",
    "copy rewritten": "{1:120} became {2:120}, but not in the copy at {0}",
    "copy rewritten often": "{1:120} became {2:120} in {3} places, but not in the copy at {0}",
    "copy added": "{1:120} is new, but not in the copy of this code at {0}",
    "copy added often": "{1:120} is new in {2} places, but not in the copy of this code at {0}",
    # The base branch.
    "base changed more": "{0}. It has also changed {1}",
    **{
        f"both edit, {name}": f"This change edits {{1}}, and the base branch {words}"
        for name, words in _AGAINST_BASE.items()
    },
    **{
        f"callee, {name}": f"This change calls {{1}}, from {{0}}, and the base branch {words}"
        for name, words in _AGAINST_BASE.items()
    },
}
