from tests.support.cli import faultcast  # noqa: F401
