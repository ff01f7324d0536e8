"""A small runner for action.yml. It runs the shell steps and plays the two actions they use."""

import os
import re
import site
import subprocess
import sys
import venv
from pathlib import Path

import yaml

from faultcast.bot.forges.github.install import copy_source, make_plan
from tests.support.documented import ROOT
from tests.support.github import zipped_folder
from tests.support.project import Outcome, read_outputs, read_text

ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
BASH = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]


def evaluate(expression, contexts):
    """The part of GitHub's expression language that action.yml uses."""

    def translate(match):
        token = match[0]
        if token.startswith("'"):
            return token
        return {"&&": " and ", "||": " or "}.get(token) or repr(contexts.get(token, ""))

    value = eval(re.sub(r"'[^']*'|&&|\|\||[a-z][\w.-]*", translate, expression.strip()))
    return str(value).lower() if isinstance(value, bool) else value


def expand(template, contexts):
    text = str(template).lower() if isinstance(template, bool) else str(template)
    return re.sub(r"\${{(.*?)}}", lambda match: evaluate(match[1], contexts), text)


def lend_our_packages(tool_cache):
    """Leave in the tool cache what the install step would, without the minutes that it takes."""
    for mode in ("score", "train"):
        environ = {"INPUT_MODE": mode, "GITHUB_EVENT_NAME": "", "RUNNER_TOOL_CACHE": tool_cache}
        environ["INPUT_TORCH_INDEX"] = ACTION["inputs"]["torch-index"]["default"]
        plan = make_plan(ROOT.resolve(), environ)
        venv.create(plan.folder, symlinks=True)
        (plan.site_packages / "lent.pth").write_text("\n".join(site.getsitepackages()))
        copy_source(plan)


def run_action(github, environment, inputs, python=sys.executable):
    environment = dict(environment)
    contexts = {
        "github.token": environment.pop("GITHUB_TOKEN"),
        "github.action_path": str(ROOT),
        "github.event_name": environment["GITHUB_EVENT_NAME"],
        "runner.temp": environment["RUNNER_TEMP"],
    }
    assert inputs.keys() <= ACTION["inputs"].keys()
    for name, declared in ACTION["inputs"].items():
        contexts[f"inputs.{name}"] = expand(inputs.get(name, declared["default"]), contexts)
    status, log = 0, ""
    for number, step in enumerate(ACTION["runs"]["steps"]):
        if status or evaluate(step.get("if", "1 == 1"), contexts) != "true":
            continue
        if "uses" in step:
            outputs = _play(step, contexts, github, environment, python)
        else:
            output = Path(f"{environment['GITHUB_OUTPUT']}-{number}")
            done = _shell(step, contexts, environment | {"GITHUB_OUTPUT": str(output)})
            status = 0 if step.get("continue-on-error") else done.returncode
            outputs, log = read_outputs(output), log + done.stdout
        contexts |= {f"steps.{step.get('id')}.outputs.{n}": v for n, v in outputs.items()}
    outputs = {name: expand(o["value"], contexts) for name, o in ACTION["outputs"].items()}
    return Outcome(status, outputs, read_text(Path(environment["GITHUB_STEP_SUMMARY"])), log)


def _shell(step, contexts, environment):
    assert step["shell"] == "bash" and "${{" not in step["run"]
    inherited = {n: v for n, v in os.environ.items() if not n.startswith(("GITHUB_", "RUNNER_"))}
    own = {name: expand(value, contexts) for name, value in step.get("env", {}).items()}
    return subprocess.run(
        [*BASH, step["run"]],
        cwd=expand(step.get("working-directory", environment["GITHUB_WORKSPACE"]), contexts),
        env=inherited | environment | own,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def _play(step, contexts, github, environment, python):
    given = {name: expand(value, contexts) for name, value in step["with"].items()}
    if step["uses"].startswith("actions/setup-python@"):
        assert given["update-environment"] == "false"
        return {"python-path": python}
    assert step["uses"].startswith("actions/upload-artifact@")
    branch = environment["GITHUB_REF"].removeprefix("refs/heads/")
    archive = zipped_folder(Path(given["path"]))
    github.add_artifact(
        archive, name=given["name"], event=environment["GITHUB_EVENT_NAME"], branch=branch
    )
    return {}
