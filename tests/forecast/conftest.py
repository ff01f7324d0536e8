import pytest

from tests.support.cli import faultcast  # noqa: F401
from tests.support.small_shop import build_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return build_shop(tmp_path_factory.mktemp("shop"))
