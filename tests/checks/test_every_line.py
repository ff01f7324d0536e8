"""No changed line of code goes unaccounted for, in any language."""

from difflib import SequenceMatcher
from random import Random

import pytest

from benchmarks.fuzz_languages import edit_of, mutated, path_of, sample_of
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.mining.lines.verdicts import ask_the_grammars
from faultcast.syntax.differences.comparing import compare
from faultcast.syntax.languages.registry import LANGUAGES, language_of
from faultcast.syntax.structure.sameness import mean_the_same


def changed_places(path, before, after):
    """For each changed line of code, the lines of the new file at which it may be shown."""
    old, new = (language_of(path).lexer.lex(text).keys for text in (before, after))
    matcher = SequenceMatcher(None, before.split(b"\n")[:-1], after.split(b"\n")[:-1], False)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if action != "equal":
            yield from ({line + 1} for line in range(new_start, new_end) if new[line])
            if any(old[old_start:old_end]):
                yield set(range(new_start, new_end + 2))


@pytest.mark.parametrize("entry", LANGUAGES)
def test_each_changed_line_lies_in_a_check_or_a_quiet_edit(entry):
    random, path, sample = Random(entry), path_of(entry), sample_of(entry)
    for _ in range(80):
        before = mutated(sample, random) if random.random() < 0.2 else sample
        after = mutated(before, random)
        trace_lines([edit := edit_of(path, before, after)], 0, Tracing.SEE_THROUGH)
        comparison = compare([edit.as_diff()])
        shown = {
            line for each in comparison.differences for line in range(each.start, each.end + 1)
        }
        assert not comparison.not_compared
        for places in changed_places(path, before, after):
            assert places & shown, (places, before, after)
        assert all(bool(each.harmless) != bool(each.description) for each in comparison.differences)
        ids = [each.id for each in comparison.differences if not each.harmless]
        assert len(set(ids)) == len(ids)


def test_an_edit_that_no_grammar_can_vouch_for_counts_as_code():
    broken = b"def total(items):\n    count = 1\n    return )\n"
    edit = edit_of("cart.py", broken, broken.replace(b" = ", b"="))
    trace_lines([edit], 0, Tracing.SEE_THROUGH)
    assert not edit.written and mean_the_same(edit.before, edit.after) is None
    ask_the_grammars([edit])
    assert edit.written_lines == [2]
