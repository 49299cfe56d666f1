"""The accuracy command counts rightly, on a made-up repository."""

import re
import subprocess

from click.testing import CliRunner

from tests.accuracy.__main__ import accuracy
from tests.accuracy.labels import KEPT, Site
from tests.rig import guarded_environment, page, urlset

ORIGIN = "https://bakery.example"
LABELS = f'repository = "ann/bakery"\nabout = "Made up"\norigin = "{ORIGIN}"\nroot = "www"\nsitemap = "/map.xml"\n'


def commit(clone, texts):
    def git(*arguments):
        command = ["git", "-C", clone, "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.check_output(command, text=True, env=guarded_environment(clone)).strip()

    for name, text in texts.items():
        (clone / "www" / name).mkdir(parents=True, exist_ok=True)
        (clone / "www" / name / "index.html").write_text(page(text, name), encoding="utf-8")
    (clone / "www/map.xml").write_text(urlset(*(f"{ORIGIN}/{name}/" for name in texts)), encoding="utf-8")
    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "--message", "Deploy")
    return git("rev-parse", "HEAD")


def test_misses_and_false_alarms_are_counted_and_named(tmp_path):
    texts = {"rye": "Dark and sour.", "crêpe": "Thin and sweet.", "bun": "Round.", "bap": "Soft.", "pie": "Hot."}
    first = commit(tmp_path / "ann+bakery", texts)
    second = commit(tmp_path / "ann+bakery", texts | {"crêpe": "Now salted.", "bun": "Now square.", "bap": "Now hard."})
    (labels := tmp_path / "bakery.toml").write_text(
        f'{LABELS}[[deploys]]\ncommit = "{first}"\n'
        f'[[deploys]]\ncommit = "{second}"\nchanged = ["/crêpe/", "/rye/"]\ndebatable = ["/bap/", "/pie/"]\n',
        encoding="utf-8",
    )
    result = CliRunner().invoke(accuracy, ["-v", str(tmp_path), str(labels)])
    assert result.exit_code == 0, result.output
    assert result.stdout.splitlines()[2:] == ["| bakery | 2 | 1 | 1 |", "| All | 2 | 1 | 1 |"]
    assert result.stderr.splitlines() == [f"  {second[:7]}: missed '/rye/'", f"  {second[:7]}: false alarm '/bun/'"]


def test_what_is_lacking_is_said(tmp_path):
    def refusal(text):
        (labels := tmp_path / "bakery.toml").write_text(text)
        result = CliRunner().invoke(accuracy, [str(tmp_path), str(labels)])
        assert result.exit_code == 2
        return result.stderr

    two_deploys = LABELS + f'[[deploys]]\ncommit = "{"1" * 40}"\n' * 2
    assert "holds no labels" in refusal("not labels")
    assert "two deploys or more" in refusal(LABELS)
    assert f"git clone --bare https://github.com/ann/bakery {tmp_path}/ann+bakery" in refusal(two_deploys)
    commit(tmp_path / "ann+bakery", {"rye": "Dark."})
    assert "cannot be read" in refusal(two_deploys)


def test_the_kept_labels_are_sound():
    for site in map(Site.read, KEPT.glob("*.toml")):
        assert not site.deploys[0].changed
        for deploy in site.deploys:
            assert re.fullmatch("[0-9a-f]{40}", deploy.commit)
            assert not set(deploy.changed) & set(deploy.debatable)
