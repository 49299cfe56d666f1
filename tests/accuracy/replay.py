"""Serves a site's deploys on loopback, one after another, to the real command."""

from dataclasses import dataclass
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote, urlsplit

from tests.accuracy.clones import files_of
from tests.rig import Reply, Rig, urlset


@dataclass(frozen=True)
class Score:
    commit: str
    changes: int
    missed: list
    false_alarms: list
    failure: str  # What a run that failed said.


def listed_without_sitemap(files, ending):
    pages = (path for path, body in files.items() if b"<html" in body[:4096].lower())  # Not exported feeds.
    return [path.removesuffix("index.html") for path in pages if path.endswith(ending)]


def file_for(files, path):
    return next((name for name in (path, f"{path.rstrip('/')}/index.html", f"{path}.html") if name in files), None)


class Host(Rig):
    """A static host for one deploy at a time. Pages name it wherever they named their real origin."""

    def __init__(self, folder, site):
        super().__init__(folder)
        self.labelled = site
        self.deployed = {}
        self.files["/robots.txt"] = f"Sitemap: {self.url}{site.sitemap or '/sitemap.xml'}\n"

    def deploy(self, files):
        self.deployed = files
        if not self.labelled.sitemap:
            paths = listed_without_sitemap(files, self.labelled.ending)
            self.files["/sitemap.xml"] = urlset(*(self.url + quote(path) for path in paths))

    def _serve(self, request):
        path = unquote(urlsplit(request.path).path)
        name = file_for(self.deployed, path)
        if name is None or path in self.files:
            return super()._serve(request)
        body = self.deployed[name].replace(self.labelled.origin.encode(), self.url.encode())
        return Reply(body, headers={"Content-Type": "application/xml"} if name.endswith(".xml") else {})


def replay(site, clone, program=None):
    """A score for each deploy. `program` is another installation's command, to compare releases."""
    with TemporaryDirectory() as folder, Host(folder, site) as host:
        arguments = ["run", host.url + "/", *host.flags, "--no-hold"]
        for deploy in site.deploys:
            host.deploy(files_of(clone, deploy.commit, site.root))
            result = host.finish(host.start(*arguments, program=program)) if program else host.cli(*arguments)
            sent = set(map(unquote, result.sent))
            yield Score(
                deploy.commit,
                changes=len(deploy.changed),
                missed=sorted(set(deploy.changed) - sent),
                false_alarms=sorted(sent - {*deploy.changed, *deploy.debatable}),
                failure=f"exit {result.code}: {result.err.strip()}" if result.code else "",
            )
