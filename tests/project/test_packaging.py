"""What an install gives, and how the source is laid out."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.rig import ROOT

FOLDERS = ("indexwhen", "crawler", "pipelines")
CHECK = """
import sys
from indexwhen import fingerprint, read_page
assert len(fingerprint("<p>Peas.</p>", "https://example.com/")) == 64 and "scrapy" not in sys.modules
import indexwhen.crawler.spider, indexwhen.pipelines.store.schema as schema
assert schema.MIGRATIONS and schema.__file__.startswith(sys.argv[1])
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def sources():
    linked = (ROOT / "indexwhen/crawler", ROOT / "indexwhen/pipelines")
    files = (file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py"))
    return [file for file in files if not any(map(file.is_relative_to, linked))]


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_an_install_has_one_import_name(tmp_path, source):
    project, target = tmp_path / "project", tmp_path / "target"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, project / folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, project)
    if source == "git":
        git = "git", "-c", "user.name=test", "-c", "user.email=test@example.com"
        for words in (["init"], ["add", "."], ["commit", "-m", "All"]):
            run(*git, *words, cwd=project)
        address = f"git+{project.as_uri()}"
    else:
        run(sys.executable, "-m", "hatchling", "build", "-t", source, cwd=project)
        (address,) = (project / "dist").iterdir()
    offline = "--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--no-cache-dir"
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, address)

    assert {path.name for path in target.iterdir() if path.suffix != ".dist-info"} == {"bin", "indexwhen"}
    assert (target / "indexwhen/py.typed").exists()
    run(sys.executable, "-c", CHECK, target, cwd=target)


def test_imports_go_one_way():
    below = {"pipelines": {"pipelines"}, "crawler": {"pipelines", "crawler", "config", "state"}}
    for file in sources():
        if allowed := below.get(file.relative_to(ROOT).parts[0]):
            assert set(re.findall(r"from indexwhen\.(\w+)", file.read_text())) <= allowed, file
