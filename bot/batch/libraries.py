"""The variables that worker processes and libraries must see."""

from contextlib import AbstractContextManager

from faultcast.mining.support.environment import lent_environment


def library_settings() -> AbstractContextManager[None]:
    return lent_environment(
        PYTHONSAFEPATH="1",  # or workers import from the current folder: maybe a pull request
        PYDANTIC_DISABLE_PLUGINS="1",  # looking for them slows every start
        HF_HUB_DISABLE_TELEMETRY="1",
        ORT_DISABLE_TELEMETRY="1",
    )
