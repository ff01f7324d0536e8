from tests.support.cli import faultcast

__all__ = ["faultcast"]
