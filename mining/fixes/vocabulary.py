"""The English words by which a commit message is read. `a_b` stands for the phrase "a b"."""


def terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Say outright that something was repaired.
REPAIRS = terms("""
    fix fixes fixed fixing bug bugs bugfix bugfixes hotfix bugzilla repair repairs repaired
    corrected corrects correction workaround work_around solve solves solved defect
""")

_THROWN = terms("""
    nullpointer outofbounds indexoutofbounds arrayindexoutofbounds stringindexoutofbounds classcast
    concurrentmodification nosuchelement illegalstate numberformat arithmetic negativearraysize
    stackoverflow outofmemory noclassdeffound nosuchmethod illegalreferencecount
    uninitializedpropertyaccess nullreference indexoutofrange argumentoutofrange invalidcast
    invalidoperation objectdisposed keynotfound dividebyzero accessviolation overflow key index
    attribute type name unboundlocal zerodivision recursion unicodedecode unicodeencode reference
    range
""")

# Name a failure that only running code has, so they outweigh any chore in the same subject.
FAILURES = terms("""
    npe npes nre nullpointer nullreference nullref null_pointer nil_pointer null_reference
    null_deref nil_deref null_dereference nil_dereference aioobe aiobe ioobe ioob oobe cce oom oome
    outofmemory anr segfault segfaults segv sigsegv sigabrt sigbus segmentation_fault panic panics
    panicked panicking crash crashes crashed crashing leak leaks leaked leaking leakage memleak
    deadlock deadlocks dead_lock livelock race races racy hang hangs hanging hung stuck regression
    corrupt corrupts corrupted corruption overflow overflows underflow overrun overread
    stackoverflow infinite_loop endless_loop infinite_recursion off_by data_loss of_bounds by_zero
    after_free uaf double_free undefined_behavior undefined_behaviour ub unsound unsoundness
    vulnerability cve xss concurrent_modification unhandled_rejection
""") | {name + ending for name in _THROWN for ending in ("exception", "exceptions", "error")}

# Describe wrong behaviour, or its end.
SYMPTOMS = terms("""
    wrong wrongly incorrect incorrectly correctly properly broken broke breaks fail fails failed
    failing erroneous erroneously mistakenly accidentally improper improperly unexpected
    unexpectedly inconsistent spurious bogus faulty buggy problem problems unable cannot cant
    doesnt does_not didnt did_not not_work not_working not_being
    may_not can_not lost loses losing forever causes caused causing
    prevent prevents prevented preventing guard mismatch premature prematurely twice ignores
    correct edge_case corner_case null_check nil_check silently indefinitely false_positive
    false_positives false_negative false_negatives of_range uninitialized dangling freezes
""")

# Common in fixes and elsewhere: two of them, or one with a fix-shaped diff, make a fix.
HINTS = terms("""
    when if after during while even not dont never only should shouldnt must ensure ensures
    make_sure avoid avoids handle handles handling handled error errors exception exceptions
    failure failures throw throws thrown throwing null nil undefined empty missing invalid illegal
    negative check respect honor honour preserve reject escape restore reset close closed stale
    ignore retain ignored duplicate malformed concurrent resolve resolves resolved issue proper
    cause valueerror isnt arent wasnt was may could always still already before potential zero
    intermittent
""")

# Names of things, in which a word of the lists above loses its meaning.
HARMLESS = terms("""
    overflow_menu overflow_menus overflow_button overflow_icon text_overflow overflow_hidden
    crash_report crash_reports crash_reporter crash_reporting crash_log crash_logs bug_report
    bug_reports bug_tracker leak_detector leak_detection deadlock_detector deadlock_detection
    race_detector panic_button panic_handler panic_hook hang_up hanging_indent linear_regression
    logistic_regression regression_model fixed_width fixed_height fixed_size fixed_length
    fixed_point fixed_rate fixed_delay fixed_price fixed_position a_fixed quick_fixes fix_protocol
    error_correction gamma_correction color_correction fail_fast fail_safe by_default
    vulnerability_scanner
""")

# What is mended without mending a defect, wherever the word stands.
CHORES = terms("""
    typo typos spelling misspelled misspelling grammar wording javadoc javadocs kdoc jsdoc godoc
    rustdoc docstring docstrings documentation documenting readme changelog copyright checkstyle
    spotless findbugs spotbugs pmd sonar errorprone error_prone clippy rustfmt gofmt golint
    staticcheck flake8 pep8 ktlint stylecop reformat code_style codestyle coding_style code_format
    code_formatting cosmetic flaky travis build_failure build_error build_break broken_build
    review_comments merge_conflict merge_conflicts nit nits log_message log_messages code_review
    review_feedback formatting_fixes style_issues style_fixes regression_test regression_tests
""")

# Chores only as the last noun of their phrase: "the docs" are, and "a doc id" is not.
CHORE_NOUNS = terms("""
    doc docs license licence licenses lint linter linting warning warnings indentation compilation
    compile compiling imports test tests testcase testcases ci naming deprecation deprecations
""")

# Chores only with no noun before them: "the build" is, and "the index build" is not.
BARE_CHORES = terms("build style formatting comment comments whitespace")

# Announce something new.
CREATIONS = terms("""
    add adds added adding implement implements implemented implementing introduce introduces
    introduced support new feature feat allow enable expose provide
""")

# Turn an addition into a repair, as in "Add a lock to avoid a race".
PURPOSES = terms("""
    fix fixes fixing fixed bugfix hotfix workaround work_around solve solves avoid avoids avoiding
    prevent prevents preventing missing forgotten guard against check checks checking null_check
    nil_check otherwise handling synchronize synchronization
""")

# Announce work of another kind.
OTHER_WORK = CREATIONS | terms("""
    refactor refactored refactoring refactorings rename renamed renaming
    cleanup cleanups clean_up cleaned tidy simplify simplified improve improved improves
    improvement improvements optimize optimized optimise optimization performance move moved
    extract deprecate deprecated upgrade bump migrate unused unnecessary redundant
    option configurable remove removed replace log logging
""")
