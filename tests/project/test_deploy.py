"""The files in deploy/ pass their checkers, and the commands in them do the job."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from indexwhen.config.options import SETTINGS
from tests.rig import BIN, KEY, ROOT
from tests.serving import SECRET, Served, free_port, run_crontab

DEPLOY = ROOT / "deploy"


def check(program, *arguments, **options):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")
    result = subprocess.run([program, *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result
    return result.stdout + result.stderr


@pytest.fixture
def variables(rig):
    """What a user's secrets and volume would supply."""
    rig.fill(3)
    settings = {"URL": rig.url, "KEY": KEY, "ENDPOINT": f"{rig.endpoint.url}/", "STATE": str(rig.state)}
    return {f"INDEXWHEN_{name}": value for name, value in settings.items()}


def write_settings(rig, file):
    rig.fill(3)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f'url = "{rig.url}"\nkey = "{KEY}"\nendpoint = "{rig.endpoint.url}/"')


def unit(name):
    return dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "systemd" / name).read_text(), re.M))


def test_systemd_accepts_the_units_and_finds_them_hardened(tmp_path):
    for file in (DEPLOY / "systemd").iterdir():
        (tmp_path / file.name).write_text(file.read_text().replace("/opt/indexwhen/bin", str(BIN)))
    assert check("systemd-analyze", "verify", *tmp_path.glob("indexwhen*")) == ""
    for service in tmp_path.glob("*.service"):
        check("systemd-analyze", "security", "--offline=yes", "--threshold=25", service)


def test_compose_passes_on_every_setting_from_its_env_file_and_the_shell(tmp_path):
    wanted = {f"INDEXWHEN_{name.upper()}": name for name in SETTINGS.keys() - {"state", "listen", "expect_state"}}
    (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in wanted.items()))
    arguments = ("-f", DEPLOY / "docker/compose.yaml", "--env-file", tmp_path / ".env", "config")
    shown = check("docker-compose", *arguments, env=os.environ | {"INDEXWHEN_SWEEP": "7d"})
    service = yaml.safe_load(shown)["services"]["indexwhen"]
    assert service["build"]["context"] == str(ROOT)
    assert service["environment"].items() >= (wanted | {"INDEXWHEN_SWEEP": "7d"}).items()


def test_the_wordpress_plugin_is_valid_php():
    check("php", "-l", DEPLOY / "wordpress/indexwhen.php")


@pytest.mark.parametrize("name", ["crontab", "scrapyd/crontab"])
def test_cron_accepts_the_crontab(name):
    if not Path("/etc/debian_version").exists():
        pytest.skip("-n checks the syntax in Debian's crontab alone")
    check("crontab", "-n", DEPLOY / name)


def test_the_crontab_sends_an_edit_and_mails_only_trouble(rig):
    home = rig.folder
    write_settings(rig, home / ".config/indexwhen/indexwhen.toml")
    (home / ".local").mkdir()
    (home / ".local/bin").symlink_to(BIN)
    environment = {name: value for name, value in rig.env.items() if name == "HOME" or name.endswith("_proxy")}

    def mail():
        return run_crontab((DEPLOY / "crontab").read_text(), environment)

    assert "This is the baseline" in mail()  # A lost state would look just the same.
    rig.edit("/p1")
    assert (mail(), rig.accepted) == ("", [f"{rig.url}/p1"])
    rig.pages.clear()
    assert "Error" in mail()


def test_the_systemd_commands_share_their_settings_and_state(rig):
    def place(line):
        return line.replace("/etc/", f"{rig.folder}/").replace("/var/lib/indexwhen", str(rig.state)).split()

    once, serve = unit("indexwhen.service"), unit("indexwhen-serve.service")
    assert {name for name in serve if serve[name] != once.get(name)} <= {
        *("Description", "Type", "ExecStart", "Restart", "RestartSec", "WantedBy")
    }
    write_settings(rig, rig.folder / "indexwhen.toml")
    rig.env |= dict(each.split("=") for each in place(once["Environment"]))
    assert rig.cli(*once["ExecStart"].split()[1:], cwd="/").code == 0
    rig.edit("/p1")
    rig.sql("UPDATE runs SET started = started - 86400")
    with Served(rig, arguments=serve["ExecStart"].split()[2:]) as server:
        assert server.finished(1) == [("schedule", 0)]
    assert rig.accepted == [f"{rig.url}/p1"]


def test_the_container_commands_need_a_baseline_and_then_send_an_edit(rig, variables):
    image = json.loads(re.search(r"^CMD (.*)", (DEPLOY / "docker/Dockerfile").read_text(), re.M)[1])
    _, cronjob = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
    (container,) = cronjob["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    compose, port = (DEPLOY / "docker/compose.yaml").read_text(), free_port()
    service = yaml.safe_load(compose.replace("0.0.0.0", "127.0.0.1").replace("8787", str(port)))["services"][
        "indexwhen"
    ]
    rig.env |= {name: "" for name in service["environment"] if name.startswith("INDEXWHEN_") and "=" not in name}
    rig.env |= variables

    for command in (image, container["args"]):
        result = rig.cli(*command)
        assert (result.code, "no baseline" in result.err) == (1, True)
    assert rig.cli(*shlex.split(re.search(r"--rm indexwhen (.*?) *#", compose)[1])).code == 0
    rig.edit("/p1")
    assert rig.cli(*container["args"]).sent == ["/p1"]

    rig.edit("/p2")
    assert "--expect-state" in service["command"]
    with Served(rig, *service["command"][1:], arguments=[]) as server:
        check(*service["healthcheck"]["test"][1:])
        check("curl", "-fsS", "-X", "POST", "-H", f"Authorization: Bearer {SECRET}", f"{server.url}/hooks/generic")
        assert server.finished(1) == [("deploy", 0)]
    assert rig.accepted == [f"{rig.url}/p2"]
