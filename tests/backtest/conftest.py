import numpy as np
import pytest
from msgspec.structs import fields

from faultcast.models.backtest.predictions import Predictions


@pytest.fixture(scope="session")
def predictions():
    """Builds a table from the columns that a test cares about."""

    def build(**given):
        rows = len(given["commit"])
        usual = {
            "path": [f"F{row}.java" for row in range(rows)],
            "defective": False,
            "plain_defective": False,
            "judged": True,
            "fix": "",
            "level": "low",
            "change_level": "low",
            **dict.fromkeys(("rank", "lines_added", "code_added"), 1),
            "lines_deleted": 0,
        } | given
        return Predictions(
            *(np.broadcast_to(usual.get(column.name, 0.1), rows) for column in fields(Predictions))
        )

    return build
