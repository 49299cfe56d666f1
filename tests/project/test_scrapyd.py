"""Two real Scrapyd nodes, set up and fed from the files in deploy/scrapyd/."""

import json
import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlencode
from urllib.request import urlopen
from zipfile import ZipFile

from tests.rig import BIN, KEY, ROOT, Rig, page, urlset
from tests.serving import free_port, run_crontab, until

FILES = ROOT / "deploy" / "scrapyd"


class Node:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def ask(self, name, **form):
        with suppress(OSError), urlopen(f"{self.url}/{name}.json", urlencode(form).encode() or None) as reply:
            return json.load(reply)
        return {}

    def wait_for(self, jobs):
        until(lambda: self.ask("daemonstatus").get("finished") == jobs)

    def first_run(self, url):
        assert self.ask("schedule", project="indexwhen", spider="site", url=url)["status"] == "ok"

    @property
    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("**/*.log"))


@contextmanager
def node(rig, name, *, installed):
    node = Node(rig.folder / name)
    node.folder.mkdir()
    settings = (FILES / "scrapy.cfg").read_text().replace("6800", f"{node.port}\npoll_interval = 0.05")
    (node.folder / "scrapy.cfg").write_text(settings if installed else settings.partition("[settings]")[0])
    (node.folder / "indexwhen.toml").write_text(f'state = "state"\nkey = "{KEY}"\nendpoint = "{rig.endpoint.url}/"')
    with (
        (node.folder / "scrapyd.log").open("w") as log,
        rig.start(program="scrapyd", cwd=node.folder, stdout=log, stderr=log) as process,
    ):
        try:
            yield node
        finally:
            process.terminate()


def deploy_egg(rig, node):
    """From a copy, since scrapyd-deploy writes into the checkout."""
    checkout = rig.folder / "checkout"
    for package in ("indexwhen", "crawler", "pipelines"):
        shutil.copytree(ROOT / package, checkout / package, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, checkout)
    (checkout / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text().replace("6800", str(node.port)))
    deployed = subprocess.run([BIN / "scrapyd-deploy"], cwd=checkout, capture_output=True, text=True)
    assert '"spiders": 1' in deployed.stdout, deployed
    # The installed indexwhen wins over the egg here, and would hide what that lacks.
    (egg,) = node.folder.glob("eggs/*/*.egg")
    needed = {"indexwhen/crawler/spider.py", "indexwhen/pipelines/store/migrations/01_first_release.sql"}
    with ZipFile(egg) as files:
        assert needed <= set(files.namelist())


def test_two_nodes_each_run_a_site_and_half_of_a_third(rig):
    with ExitStack() as stack:
        second, huge = (stack.enter_context(Rig(rig.folder)) for _ in range(2))
        one, two = (stack.enter_context(node(rig, name, installed=name == "one")) for name in ("one", "two"))
        # Enough work for the run to start its worker processes.
        rig.pages = {f"/p{n}": page(f"<p>Part of page {n}.</p>" * 100, f"Page {n}") for n in range(200)}
        second.fill(3)
        huge.fill(4)
        huge.files["/sitemap-1.xml"] = urlset(f"{huge.url}/p0", f"{huge.url}/p1")
        huge.files["/sitemap-2.xml"] = urlset(f"{huge.url}/p2", f"{huge.url}/p3")
        one.wait_for(0)
        two.wait_for(0)
        deploy_egg(rig, two)
        for each, site, half in ((one, rig, 1), (two, second, 2)):
            each.first_run(site.url)
            each.first_run(f"{huge.url}/sitemap-{half}.xml")
        one.wait_for(2)
        two.wait_for(2)
        assert not rig.accepted

        rig.edit("/p199")
        second.edit("/p1")
        huge.edit("/p0", "/p3")
        crontab = (FILES / "crontab").read_text()
        places = {"http://node1:6800": one.url, "http://node2:6800": two.url}
        places |= {"https://example.org": rig.url, "https://example.net": second.url, "https://example.com": huge.url}
        for example, real in places.items():
            crontab = crontab.replace(example, real)
        assert run_crontab(crontab) == ""
        one.wait_for(4)
        two.wait_for(4)
        edited = [f"{rig.url}/p199", f"{second.url}/p1", f"{huge.url}/p0", f"{huge.url}/p3"]
        assert sorted(rig.accepted) == sorted(edited), one.logs + two.logs
        assert not [word for word in ("Traceback", "ERROR", KEY) if word in one.logs + two.logs]

        two.ask("schedule", project="indexwhen", spider="site", url=rig.url, expect_state="true")
        two.wait_for(5)
        assert "There is no baseline" in two.logs
