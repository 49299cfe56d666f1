"""As much of a GitHub runner as `action.yml` needs."""

import re
import shutil
import subprocess
from types import SimpleNamespace

import yaml

from tests.rig import BIN, ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def bash(script, env, cwd):
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env, cwd=cwd, capture_output=True, text=True)


class Runner:
    """Artifacts and caches outlive a job, and nothing else does."""

    def __init__(self, rig):
        self.rig, self.temp, self.kept = rig, rig.folder / "runner", rig.folder / "github"

    def new_job(self):
        shutil.rmtree(self.temp, ignore_errors=True)
        (self.temp / "indexwhen").mkdir(parents=True)
        (self.temp / "indexwhen/venv").symlink_to(BIN.parent)  # Tests install nothing.

    def uses(self, event="push", **given):
        inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()} | given
        self.values = {f"inputs.{name}": str(value) for name, value in inputs.items()} | {"runner.temp": str(self.temp)}
        summary, code, log = self.temp / "summary", 0, ""
        summary.write_text("")
        env = self.rig.env | {"INDEXWHEN_ENDPOINT": self.rig.endpoint.url, "RUNNER_TEMP": str(self.temp)}
        env |= {"GITHUB_EVENT_NAME": event, "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_SHA": "c0ffee"}
        for step in ACTION["runs"]["steps"]:
            if self._applies(step.get("if"), failed=bool(code)):
                done = self._script(step, env) if "run" in step else self._action(step)
                code, log = code or done.returncode, log + done.stdout + done.stderr
        assert "Traceback" not in log, log
        outputs = {name: self._fill(each["value"]) for name, each in ACTION["outputs"].items()}
        sent, self.rig.accepted = sorted(url.removeprefix(self.rig.url) for url in self.rig.accepted), []
        return SimpleNamespace(code=code, log=log, summary=summary.read_text(), sent=sent, **outputs)

    def _fill(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.values.get(found[1], ""), text)

    def _applies(self, condition, failed):
        terms = condition.split(" && ") if condition else []
        tests = (re.fullmatch(r"(\S+) ([=!])= '(.*)'", term) for term in terms if term != "always()")
        holds = all((self.values.get(each[1], "") == each[3]) == (each[2] == "=") for each in tests)
        return holds and (not failed or "always()" in terms)

    def _script(self, step, env):
        assert "${{" not in step["run"]
        (output := self.temp / "output").write_text("")
        own = {name: self._fill(value) for name, value in step["env"].items()} | {"GITHUB_OUTPUT": str(output)}
        done = bash(step["run"], env | own, self.rig.folder)
        for name, value in (line.split("=", 1) for line in output.read_text().splitlines()):
            self.values[f"steps.{step['id']}.outputs.{name}"] = value
        return done

    def _action(self, step):
        path = self._fill(step["with"]["path"])
        kept = self.kept / self._fill(step["with"].get("name") or step["with"]["key"])
        if re.search("upload|save", step["uses"]):
            shutil.rmtree(kept, ignore_errors=True)
            shutil.copytree(path, kept)
        elif kept.exists():
            shutil.copytree(kept, path, dirs_exist_ok=True)
        return subprocess.CompletedProcess([], 0, "", "")
