"""What the docs tell users to paste. Run it to write their workflows or pipelines into a folder."""

import re
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
TEMPLATE = ROOT / "templates/faultcast.yml"


def blocks(page, language="ya?ml"):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def workflow_under(page, heading):
    """The first YAML after that heading."""
    section = (ROOT / page).read_text("utf-8").partition(f"## {heading}\n")[2]
    return re.search(r"^```yaml\n(.*?)^```", section, re.M | re.S)[1]


def documented_workflows():
    """Each whole workflow's text, by page and position, such as "setup-1"."""
    workflows = {}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for number, block in enumerate((b for b in blocks(page) if "\njobs:" in b), 1):
            workflows[f"{page.stem}-{number}"] = re.sub(r"OWNER/faultcast@\S+", "./", block)
    return workflows


def template_jobs(**inputs):
    """The GitLab template's text, as GitLab includes it."""
    header, jobs = TEMPLATE.read_text("utf-8").split("\n---\n")
    declared = yaml.safe_load(header)["spec"]["inputs"]
    values = {name: inputs.get(name) or spec["default"] for name, spec in declared.items()}
    return re.sub(r"\$\[\[ inputs\.(\w+) ]]", lambda match: values[match[1]], jobs)


def documented_pipelines():
    """By the name of the schema that describes each."""
    gitlab = [template_jobs(project="tools/faultcast"), *blocks("docs/gitlab.md")]
    bitbucket, azure = blocks("docs/other-ci.md")
    others = {"bitbucket-pipelines-1": bitbucket, "azure-pipelines-1": azure}
    return {f"gitlab-ci-{number}": text for number, text in enumerate(gitlab)} | others


if __name__ == "__main__":
    kind, folder = sys.argv[1:]
    texts = documented_workflows() if kind == "workflows" else documented_pipelines()
    for name, text in texts.items():
        Path(folder, f"{name}.yml").write_text(text, "utf-8")
