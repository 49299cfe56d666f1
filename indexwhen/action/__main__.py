"""One step of a workflow: `stamp` or `submit`, with the result as outputs and a job summary."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from secrets import token_hex
from typing import Any

from indexwhen.action.job_summary import job_summary
from indexwhen.cli.output import say
from indexwhen.config.loading import load_sites
from indexwhen.lastmod.files import replace_all
from indexwhen.lastmod.plan_file import read_plan
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError

_MOST_URLS = 1000  # A job's outputs may hold 1 MB.

Result = dict[str, Any]  # What a command prints with --json.


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "").strip()


class WorkflowStep:
    def __init__(self) -> None:
        name, self.held = _input("name"), _input("held")
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise UsageError("The input `name` takes letters, digits, dots and dashes.")
        if self.held not in ("fail", "approve", "discard"):
            raise UsageError("The input `held` must be fail, approve or discard.")
        home = Path(os.environ["RUNNER_TEMP"], "indexwhen")
        self.plan = home / f"plan-{name}" / "plan.json"
        self.key_placed = self.plan.with_name("key-placed")  # An empty file, which travels with the plan.
        os.environ.setdefault("INDEXWHEN_STATE", str(home / f"state-{name}"))
        os.environ.update(
            {f"INDEXWHEN_{each.upper()}": _input(each) for each in ("key", "url", "config") if _input(each)}
        )

    def stamp(self, folder: str) -> Result:
        result = self._command("stamp", *["--discard"] * (self.held == "discard"), "--", folder)
        if not (result["exit_code"] or result["preview"]):
            config = load_sites({"url": result["site"]})[0]
            if config.key and not config.key_location:
                replace_all([(Path(folder, f"{config.key}.txt"), config.key.encode()), (self.key_placed, b"")])
        changes = result.get("plan", [])
        return result | {"changes": changes, "urls": [each["url"] for each in changes if not each["held"]]}

    def submit(self) -> Result:
        plan = read_plan(self.plan)
        config = load_sites({"url": plan.site})[0]
        if self.key_placed.exists() and config.key and config.site.folder != "/":  # As for a project's GitHub Pages.
            os.environ["INDEXWHEN_KEY_LOCATION"] = f"{config.site.url}{config.key}.txt"
        result = self._command("submit", "--wait", _input("wait"))
        return result | {"site": plan.site, "changes": list(map(vars, plan.changes)), "urls": result.get("sent", [])}

    def _command(self, name: str, *words: str) -> Result:
        flags = ["--json", "--plan", str(self.plan), *(["--no-hold"] if self.held == "approve" else [])]
        command = [str(Path(sys.executable).with_name("indexwhen")), name, *flags, *words]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=sys.stdout, check=False)
        result: Result = json.loads(done.stdout or "{}")
        return result | {"exit_code": done.returncode}


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", errors="replace") as file:
        file.write(text)


def main() -> None:
    folder, plan = _input("folder"), ""
    try:
        step = WorkflowStep()
        result, plan = step.stamp(folder) if folder else step.submit(), str(step.plan)
    except IndexwhenError as error:
        say(f"Error: {error}")
        result = {"exit_code": error.exit_code, "problems": [str(error)]}
    urls = result.get("urls", [])
    outputs = {
        "count": len(urls),
        "urls": urls[:_MOST_URLS],
        "held": sum(each["held"] for each in result.get("changes", [])),
        "preview": bool(result.get("preview")),
    }
    _append(
        "GITHUB_OUTPUT", "".join(f"{name}={json.dumps(value)}\n" for name, value in outputs.items()) + f"plan={plan}\n"
    )
    _append("GITHUB_STEP_SUMMARY", job_summary(result, is_stamp=bool(folder)))
    say(f"URLs {'to send' if folder else 'sent'}: {len(urls):,}. The job summary has the reasons.")
    sys.exit(result["exit_code"])


if __name__ == "__main__":
    # The runner obeys commands that it finds in a step's output, and messages quote the site. All go to one
    # stream, so that they stay between these two lines.
    print(f"::stop-commands::{(token := token_hex())}", flush=True)
    try:
        main()
    finally:
        print(f"::{token}::", flush=True)
