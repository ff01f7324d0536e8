"""Made-up reports."""

from faultcast.bot.report.schema import (
    Check,
    FileReport,
    Hotspot,
    MissingCompanion,
    ModelInfo,
    QuietEdit,
    Reason,
    Report,
    SkippedFile,
    TestToRun,
    Unassessed,
    Validation,
)

BASE, HEAD, FIX, TRAINED = "b" * 40, "c0ffee1" + "0" * 33, "a1b2c3d" + "0" * 33, "d" * 40


def file_report(path, rank=1, risk=0.02, level="low", **fields):
    fields = {"lines_added": 20, "lines_deleted": 5} | fields
    return FileReport(path=path, rank=rank, risk=risk, level=level, **fields)


def report(**fields):
    """Low risk, from the built-in model."""
    defaults = {
        "base": BASE,
        "head": HEAD,
        "risk": 0.02,
        "level": "low",
        "usual_risk": 0.1,
        "model": ModelInfo(kind="builtin"),
        "files": [file_report("src/a/Parser.java")],
        "skipped": [],
        "tests_changed": False,
    }
    return Report(**defaults | fields)


def trained_model(auc=0.81):
    return ModelInfo(
        kind="trained",
        trained_until=TRAINED,
        trained_until_time=1_700_000_000,
        changes_since=12,
        validation=Validation(auc=auc, lines_added_auc=0.74, rows=1234, defective_rows=87),
    )


def risky_report(**fields):
    files = [
        file_report(
            "src/a/Tokeniser.java",
            1,
            0.31,
            "high",
            scores={"ldfr": 0.62, "ada4dp": 0.55},
            places={"ldfr": 0.93, "ada4dp": 0.8},
            reasons=[
                Reason(text="2 fixes changed `read`, most recently `a1b2c3d`", commits=[FIX]),
                Reason(text="The new code mentions locks, threads or waiting"),
            ],
            hotspots=[Hotspot(start=210, end=224, method="read"), Hotspot(start=240, end=240)],
        ),
        file_report(
            "src/a/TreeBuilder.java",
            2,
            0.12,
            "medium",
            scores={"ldfr": 0.4, "ada4dp": 0.3},
            reasons=[Reason(text="The new code mentions locks, threads or waiting")],
        ),
        file_report("src/a/Node.java", 3, lines_added=145, scores={"ldfr": 0.1, "ada4dp": 0.2}),
    ]
    companion = MissingCompanion(
        path="src/a/Tokeniser.java", companion="src/a/State.java", together=9, changes=11
    )
    defaults = {
        "risk": 0.41,
        "level": "high",
        "model": trained_model(),
        "files": files,
        "skipped": [SkippedFile(path="src/a/dsl.rb", reason="language", language="Ruby")],
        "missing_companions": [companion],
    }
    return report(**defaults | fields)


def check(name, **fields):
    """A check whose id is `name`, and whose text quotes it."""
    defaults = {"path": "src/a/Parser.java", "start": 3, "end": 3, "kind": "call-changed"}
    return Check(**defaults | {"id": name, "text": f"`{name}()` is new."} | fields)


def checked_report(**fields):
    """With something in every part of the comment."""
    undone = Check(
        path="src/a/Tokeniser.java",
        start=212,
        end=213,
        function="read",
        kind="fix-undone",
        text="`at < end` became `at <= end`. That undoes fix `a1b2c3d`, `Stop at the end`.",
        commits=[FIX],
        id="undone",
    )
    gone = Check(
        path="src/a/Node.java",
        start=88,
        end=88,
        kind="lock-removed",
        text="`unlock()` is gone.",
        id="gone",
    )
    defaults = {
        "checks": [undone, gone],
        "other_checks": [check("peek"), check("poke", muted=True)],
        "quiet": [QuietEdit(path="src/a/Node.java", start=9, end=9, reason="logging")] * 2,
        "tests": [
            TestToRun(path="test/TokeniserTest.java", why="came with fix `a1b2c3d`"),
            TestToRun(path="test/NodeTest.java", why="is named after `Node.java`"),
        ],
        "unassessed": [
            Unassessed(path="src/a/dsl.rb", reason="Ruby is not read", is_code=True),
            Unassessed(path="V12__drop_visits.sql", reason="not source code"),
        ],
        "usually_tested": True,
    }
    return risky_report(**defaults | fields)


def huge_report(name="src/main/java/org/example/module{0}/Service{0}.java"):
    pattern = risky_report().files[0]
    files = [
        pattern.model_copy(update={"path": name.format(n), "rank": n, "risk": 0.4 / n**0.5})
        for n in range(1, 2501)
    ]
    skipped = [SkippedFile(path="test/" + name.format(n), reason="test") for n in range(500)]
    return risky_report(
        risk=0.999, files=files, skipped=skipped, missing_companions=[], tests_changed=True
    )
