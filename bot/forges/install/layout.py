"""Where each folder of the source is installed, as pyproject.toml says.

`./run setup` runs this module, to show that layout to editors, mypy and import-linter.
"""

import shutil
import sysconfig
import tomllib
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]


def package_folders(source: Path) -> dict[Path, Path]:
    """For each package's path below site-packages, its folder in `source`."""
    settings = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))
    packages = settings["tool"]["setuptools"]["package-dir"]
    return {Path(*name.split(".")): source / folder for name, folder in packages.items()}


def link_source() -> None:
    """Make a tree of links to the source, for tools that cannot follow an editable install."""
    linked = SOURCE / "build" / "linked"
    shutil.rmtree(linked, ignore_errors=True)
    (root, root_folder), *packages = sorted(package_folders(SOURCE).items())
    (linked / root).mkdir(parents=True)
    files = [(root / file.name, file) for file in root_folder.glob("*.*")]
    for name, target in (*files, *packages):
        (linked / name).symlink_to(target)
    Path(sysconfig.get_path("purelib"), "faultcast-linked.pth").write_text(f"{linked}\n", "utf-8")


if __name__ == "__main__":
    link_source()
