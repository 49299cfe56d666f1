"""The GitHub Action, and the CI files in deploy/, run against a loopback site."""

import json
import re
import shutil

import pytest
import yaml

from indexwhen.action.job_summary import job_summary
from indexwhen.config.ci import deploy_id, preview_sign
from tests.builds import Pipeline, contents, is_recent, posts
from tests.project.test_deploy import DEPLOY, check
from tests.rig import KEY
from tests.workflows import ACTION, Runner, bash

MARKUP = "`x` | &lt;img src=x&gt; [a](b) $(touch ran)"


@pytest.fixture
def site(rig):
    site = Pipeline(rig, 4)
    site.stamp()
    site.deploy()
    site.edit("/p1", word=MARKUP)
    site.build()
    return site


def test_the_action_shows_a_pull_request_and_sends_a_deploy_once(rig, site):
    runner, before = Runner(rig), contents(site.public)
    site.special.clear()  # The action publishes the key file.
    runner.new_job()
    shown = runner.uses("pull_request", folder="public", key=KEY)
    assert (shown.code, shown.preview, shown.count, contents(site.public)) == (0, "true", "1", before)
    assert re.search(
        rf"\| ` {rig.url}/p1 ` \| changed \| ` [^`|<]*\[a\]\(b\)[^`|<]* ` \| would be sent \|", shown.summary
    )
    assert re.fullmatch(r"(?s)::stop-commands::(\w+)\n.*preview.*\n::\1::\n", shown.log)

    runner.new_job()
    stamped = runner.uses(folder="public", key=KEY)
    assert (stamped.code, json.loads(stamped.urls), stamped.sent) == (0, [f"{rig.url}/p1"], [])
    assert is_recent(site.deploy()["/p1"])
    runner.new_job()
    sent = runner.uses(key=KEY)
    assert (sent.code, sent.sent, "| sent |" in sent.summary) == (0, ["/p1"], True)
    assert KEY not in stamped.log + stamped.summary + sent.log + sent.summary
    assert not (rig.folder / "ran").exists()

    runner.new_job()
    site.build()
    assert runner.uses(folder="public").count == "0"
    refused = runner.uses(folder="public", held="maybe")
    assert (refused.code, "stopped" in refused.summary) == (2, True)


def test_a_summary_of_any_size_fits_and_tells_of_a_hold():
    change = {"url": "é" * 2000, "outcome": "changed", "reason": "a\n# b" * 2000, "held": True}
    summary = job_summary({"exit_code": 3, "changes": [change] * 5000, "warnings": ["</td>"]}, is_stamp=True)
    assert len(summary.encode()) < 2**20
    assert ("5,000 changes held" in summary, "4,800 more" in summary, "\n# b" in summary, "<" in summary) == (
        True,
        True,
        False,
        False,
    )


def test_the_gitlab_jobs_send_an_edit(rig, site):
    jobs = yaml.safe_load((DEPLOY / "gitlab-ci.yml").read_text())
    env = jobs["variables"] | {"INDEXWHEN_KEY": KEY, "INDEXWHEN_ENDPOINT": rig.endpoint.url, "CI_COMMIT_SHA": "c0ffee"}
    assert rig.cli(*jobs["stamp"]["script"][0].split()[1:], env=env).code == 0
    site.deploy()
    assert rig.cli(*jobs["submit"]["script"][0].split()[1:], env=env).sent == ["/p1"]


def test_a_merge_requests_pipeline_has_the_build_that_stamp_needs():
    jobs = yaml.safe_load((DEPLOY / "gitlab-ci.yml").read_text())
    assert all(".indexwhen-rules" in jobs[name]["extends"] for name in ("stamp", *jobs["stamp"]["needs"]))
    assert {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'} in jobs[".indexwhen-rules"]["rules"]


@pytest.mark.parametrize(("version", "output"), [((3, 10, 12), "lacks-python=true\n"), ((3, 11, 0), "")])
def test_the_action_asks_for_a_python_if_the_runners_is_too_old(rig, version, output):
    step, file = ACTION["runs"]["steps"][0], rig.folder / "output"
    file.touch()
    (rig.folder / "sitecustomize.py").write_text(f"import ensurepip, sys\nsys.version_info = {version}")
    bash(step["run"], rig.env | step["env"] | {"GITHUB_OUTPUT": str(file), "PYTHONPATH": str(rig.folder)}, rig.folder)
    assert file.read_text() == output


def test_the_netlify_plugin_sends_an_edit(rig, site):
    netlify = """
        const utils = { run: async (file, words) => require("child_process").execFileSync(file, words) };
        require(process.argv[1])[process.argv[2]]({ constants: { PUBLISH_DIR: "public" }, utils });"""
    env = rig.env | {"INDEXWHEN_KEY": KEY, "INDEXWHEN_ENDPOINT": rig.endpoint.url, "TMPDIR": str(rig.folder)}
    for event in ("onPostBuild", "onSuccess"):
        check("node", "-e", netlify, DEPLOY / "netlify", event, env=env | {"CONTEXT": "production"}, cwd=rig.folder)
        site.deploy()
    assert rig.accepted == [f"{rig.url}/p1"]


@pytest.mark.parametrize(
    ("variables", "is_preview"),
    [
        ({"GITHUB_EVENT_NAME": "pull_request_target"}, True),
        ({"GITHUB_EVENT_NAME": "pull_request", "GITHUB_REF": "refs/heads/main", "GITHUB_BASE_REF": "main"}, False),
        ({"CI_MERGE_REQUEST_IID": "7"}, True),
        ({"CONTEXT": "branch-deploy"}, True),
        ({"VERCEL_ENV": "production", "CF_PAGES_BRANCH": "main", "IS_PULL_REQUEST": "false"}, False),
        ({"READTHEDOCS_VERSION_TYPE": "external"}, True),
        ({"READTHEDOCS_VERSION_TYPE": "branch", "BITBUCKET_PR_ID": ""}, False),
        ({"CF_PAGES_BRANCH": "fix-typo"}, True),
    ],
)
def test_what_shows_a_preview(variables, is_preview):
    assert bool(preview_sign(variables, ["main"])) == is_preview


def test_the_commit_is_preferred_to_the_hosts_own_id():
    assert [deploy_id(each) for each in ({"DEPLOY_ID": "d", "COMMIT_REF": "c"}, {"DEPLOY_ID": "d"}, {})] == [
        "c",
        "d",
        None,
    ]


def test_actionlint_accepts_the_workflow():
    check("actionlint", "-ignore", 'unexpected key "queue"', DEPLOY / "github-action.yml")  # That key is newer than it.


def test_the_workflow_keeps_its_state_in_the_repository_and_fails_without_it(rig):
    workflow = yaml.safe_load((DEPLOY / "github-action.yml").read_text())
    steps = {step["id"]: step["run"] for step in workflow["jobs"]["indexwhen"]["steps"] if "run" in step}
    origin, runner = rig.folder / "origin", rig.folder / "runner"
    rig.pages = {f"/{site}{path}": text for site in "ab" for path, text in posts(3).items()}
    check("git", "init", origin)
    (origin / "indexwhen.toml").write_text("".join(f'[[site]]\nurl = "{rig.url}/{site}/"\n' for site in "ab"))
    check("git", "-C", origin, "add", ".")
    check("git", "-C", origin, "-c", "user.name=a", "-c", "user.email=a@localhost", "commit", "-mSite")
    variables = {"INDEXWHEN_KEY": KEY, "INDEXWHEN_ENDPOINT": rig.endpoint.url, "INDEXWHEN_HOLD_MIN": "2"}

    def job(task=""):
        """On a new machine each time. Gives the exit code of the step that runs."""
        shutil.rmtree(runner, ignore_errors=True)
        check("git", "clone", "--depth=1", origin.as_uri(), runner / "site")
        environment = rig.env | workflow["env"] | variables | {"TASK": task}
        environment |= {"RUNNER_TEMP": str(runner), "GITHUB_ENV": str(runner / "env")}
        done = {}
        for name in ("restore", "run", "save"):
            script = steps[name].replace("-b 40m", "-b 40k")  # So that the state is in several parts.
            done[name] = bash(script, environment, runner / "site")
            environment |= dict(line.split("=") for line in (runner / "env").read_text().split())
        assert (done["restore"].returncode, done["save"].returncode) == (0, 0)
        return done["run"].returncode

    assert (job(), job("baseline")) == (1, 0)
    rig.edit("/a/p1", "/a/p2", "/b/p0")
    assert (job(), rig.accepted) == (3, [f"{rig.url}/b/p0"])
    assert (job("approve"), sorted(rig.accepted[1:])) == (0, [f"{rig.url}/a/p1", f"{rig.url}/a/p2"])
    assert len(check("git", "-C", origin, "branch").splitlines()) == 1

    called = bash(
        f'gh() {{ echo "$@"; }}\n{steps["stay-on"]}',
        rig.env | {"GITHUB_REPOSITORY": "a/b", "GITHUB_WORKFLOW_REF": "a/b/.github/workflows/c.yml@refs/heads/main"},
        origin,
    )
    assert called.stdout == "api --method PUT repos/a/b/actions/workflows/c.yml/enable\n"
