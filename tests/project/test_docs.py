"""The manual names all that there is, and its links and examples work."""

import re

from click.testing import CliRunner

from indexwhen.cli.main import COMMANDS, indexwhen
from indexwhen.config.options import SETTINGS
from indexwhen.pipelines.verdict.codes import Excuse
from tests.rig import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def manual(name):
    return (ROOT / "docs" / name).read_text()


def test_every_command_is_listed_and_has_an_example():
    assert set(COMMANDS) <= set(re.findall(r"`(\w+)", manual("commands.md")))
    for command in COMMANDS:
        assert re.search(rf"Example: .*indexwhen {command}", CliRunner().invoke(indexwhen, [command, "--help"]).output)


def test_every_setting_is_listed():
    assert set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|[^|]*", manual("settings.md"), re.M)))) == set(SETTINGS)


def test_every_rule_is_listed():
    assert [rule for rule in Excuse if f"| {rule.value} |" not in manual("changes.md")] == []


def test_the_readme_names_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", re.sub(r"\]\([^)]*\)", "]", target.read_text()), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor


def test_the_python_example():
    (example,) = re.findall(r"```python\n(.*?)```", manual("commands.md"), re.S)
    exec(example, names := {})
    assert len(names["digest"]) == 64


def test_the_example_settings_are_read(rig):
    (example,) = re.findall(r"```toml\n(.*?)```", manual("settings.md"), re.S)
    (rig.folder / "indexwhen.toml").write_text(example.replace("https://example.com", rig.url))
    rig.fill(2)
    assert rig.cli("run", "--json").json["counts"]["baseline"] == 2
