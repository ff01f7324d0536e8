"""Tells a failed test from a failed build, in what real tools printed."""

import pytest

from faultcast.bot.verify import outputs
from faultcast.bot.verify.command import Run

GRADLE_FAILS = "FAILURE: Build failed with an exception.\n* What went wrong:\n"


@pytest.mark.parametrize(
    ("output", "is_build_failure"),
    [
        (f"RulesTest > fits() FAILED\n1 test completed, 1 failed\n{GRADLE_FAILS}", False),
        (f"/shop/Rules.java:4: error: cannot find symbol\n1 error\n{GRADLE_FAILS}", True),
    ],
)
def test_gradle_calls_every_failure_a_failed_build(output, is_build_failure):
    unchanged = Run(0, "BUILD SUCCESSFUL in 2s\n", 2)
    assert outputs.failed_to_build(Run(1, output, 2), unchanged) == is_build_failure
