"""The words by which a commit message is read. `a_b` stands for the phrase "a b"."""


def _terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Say outright that something was repaired.
REPAIRS = _terms("""
    fix fixes fixed fixing bug bugs bugfix bugfixes hotfix bugzilla repair repairs repaired
    corrected corrects correction workaround work_around solve solves solved defect
""")

# Name a failure that only running code has, so they outweigh any chore in the same subject.
FAILURES = _terms("""
    npe npes nullpointer null_pointer aioobe aiobe ioobe cce oom oome outofmemory segfault
    crash crashes crashed crashing leak leaks leaked leaking leakage deadlock deadlocks dead_lock
    livelock race races racy hang hangs hanging hung stuck regression corrupt corrupts corrupted
    corruption overflow overflows underflow stackoverflow infinite_loop endless_loop
    infinite_recursion off_by data_loss of_bounds vulnerability nullpointerexception ioob oobe
    concurrent_modification
""")

# Describe wrong behaviour, or its end.
SYMPTOMS = _terms("""
    wrong wrongly incorrect incorrectly correctly properly broken broke breaks fail fails failed
    failing erroneous erroneously mistakenly accidentally improper improperly unexpected
    unexpectedly inconsistent spurious bogus faulty buggy problem problems unable cannot cant
    doesnt does_not didnt did_not not_work not_working not_being
    may_not can_not lost loses losing forever causes caused causing
    prevent prevents prevented preventing guard mismatch premature prematurely twice ignores
    correct edge_case corner_case null_check silently indefinitely
""")

# Common in fixes and elsewhere: two of them, or one with a fix-shaped diff, make a fix.
HINTS = _terms("""
    when if after during while even not dont never only should shouldnt must ensure ensures
    make_sure avoid avoids handle handles handling handled error errors exception exceptions
    failure failures throw throws thrown throwing null empty missing invalid illegal negative
    check respect honor honour preserve reject escape restore reset close closed stale ignored
    duplicate malformed concurrent resolve resolves resolved issue proper cause
    isnt arent wasnt was may could always still already before potential zero intermittent
""")

# What is mended without mending a defect.
CHORES = _terms("""
    typo typos spelling misspelled misspelling grammar wording javadoc javadocs doc docs
    documentation documenting docstring readme changelog license licence licenses copyright
    checkstyle spotless findbugs spotbugs pmd sonar lint errorprone error_prone warning warnings
    indentation reformat code_style codestyle coding_style code_format code_formatting cosmetic
    compilation compile compiling imports flaky tests test testcase testcases ci travis
    the_build build_failure build_error build_break broken_build fix_build fixed_build
    fix_style fix_formatting fixed_formatting fix_comment fix_comments fixed_comment
    fixed_comments fix_whitespace review_comments merge_conflict merge_conflicts nit nits
    log_message log_messages naming deprecation deprecations code_review review_feedback
    formatting_fixes style_issues style_fixes
""")

# Announce work of another kind.
OTHER_WORK = _terms("""
    add adds added adding implement implements implemented implementing introduce introduces
    support new feature refactor refactored refactoring refactorings rename renamed renaming
    cleanup cleanups clean_up cleaned tidy simplify simplified improve improved improves
    improvement improvements optimize optimized optimise optimization performance move moved
    extract deprecate deprecated upgrade bump migrate unused unnecessary redundant expose
    allow enable provide option configurable remove removed replace log logging
""")
