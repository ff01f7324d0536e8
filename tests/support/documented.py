"""The workflows that the docs tell users to paste. Run it to write them into a folder."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def documented_workflows():
    """Each whole workflow's text, by page and position, such as "setup-1"."""
    workflows = {}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        blocks = re.findall(r"^```ya?ml\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        for number, block in enumerate((b for b in blocks if "\njobs:" in b), 1):
            workflows[f"{page.stem}-{number}"] = re.sub(r"OWNER/faultcast@\S+", "./", block)
    return workflows


if __name__ == "__main__":
    for name, text in documented_workflows().items():
        Path(sys.argv[1], f"documented-{name}.yml").write_text(text, "utf-8")
