"""python -m benchmarks.builtin CLONES REGRESSIONS --out DIR"""

from benchmarks.builtin.fitting import Study, study_command
from faultcast.models.storage.folders import BUILTIN


@study_command
def main(study: Study) -> None:
    """Fit the built-in model on every repository, and write it into the package."""
    study.whole().write(BUILTIN, "builtin")


if __name__ == "__main__":
    main()
