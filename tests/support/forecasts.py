"""Made-up forecasts."""

from faultcast.bot.report.forecast.build import module_totals
from faultcast.bot.report.forecast.schema import (
    CitedChange,
    FileForecast,
    Forecast,
    MappedFunction,
    PastCheck,
    Plan,
    PlannedFunction,
    RiskyChange,
    Since,
)
from faultcast.bot.report.schema import ModelInfo, Reason
from faultcast.bot.report.schema import TestToRun as ToRun
from tests.support.reports import BASE, FIX, HEAD

TIME = 1_700_000_000
SHOP = {  # risk and lines
    "core/src/cart/Cart.java": (0.8, 400),
    "core/src/cart/Coupon.java": (0.4, 100),
    "core/src/stock/Shelf.java": (0.2, 800),
    "web/src/Page.ts": (0.1, 600),
    "web/src/Form.ts": (0.02, 200),
}


def forecast(files=SHOP, plan=None, changed=None, words="Stop at the limit", **fields):
    """`files` come riskiest first. `words` stand wherever the repository's text can.

    The files in `plan` have the planned function `take`, and another one.
    """
    plan, first = plan or list(files)[1::-1], next(iter(files))
    shared = {
        "scores": {"ldfr": 0.5, "ada4dp": 0.5},
        "places": {"ldfr": 0.9, "ada4dp": 0.6},
        "reasons": [Reason(text="2 fixes among 5 changes in the last year", commits=[FIX])],
        "latest_fixes": [CitedChange(commit=FIX, time=TIME, subject=words)],
        "fixes": 2,
    }
    listed = [
        FileForecast(
            path=path,
            rank=rank,
            risk=risk,
            expected_fixes=7 * risk,
            lines=lines,
            in_plan=path in plan,
            changed=None if changed is None else path in changed,
            **shared,
        )
        for rank, (path, (risk, lines)) in enumerate(files.items(), 1)
    ]
    check = PastCheck(
        path=first, start=38, end=38, line_now=41, kind="guard-removed", text=f"`{words}` is gone."
    )
    change = RiskyChange(
        commit=FIX, time=TIME, subject=words, risk=0.6, level="high", checks=[check]
    )
    since = changed is not None and Since(
        name="v1.2",
        commit=BASE,
        changes=7,
        files=len(changed),
        riskiest=[change],
        tests=[ToRun(path=f"{first}.test", why=f"calls `{words}`")],
    )
    why = [Reason(text="Makes 4 decisions in 30 lines")]
    take = {"function": "take", "owner": "Stock", "start": 12, "end": 50, "lines": 30}
    planned = [PlannedFunction(path=path, risk=0.1, reasons=why, **take) for path in plan]
    mapped = [
        MappedFunction("take", "Stock", 12, 30, 1, 0.1),
        MappedFunction(words, "", 60, 10, 0, 0.02),
    ]
    return Forecast(
        at=HEAD,
        time=TIME,
        model=ModelInfo(kind="builtin"),
        files=listed,
        plan=Plan(functions=planned, paths=plan, lines=500, line_share=0.2, defect_share=0.7),
        modules=module_totals(listed),
        since=since or None,
        functions_by_file=dict.fromkeys(plan, mapped),
        **fields,
    )


def huge_forecast():
    files = {
        f"module{n % 23}/src/part{n % 7}/area{n % 11}/Service{n}.java": (
            0.9 / (1 + n / 300),
            10 + n * 7919 % 400,
        )
        for n in range(20_000)
    }
    return forecast(files)
