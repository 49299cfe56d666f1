"""Small jobs, the other ways in, and pages unlike the manual's: `python -m tests.bench.commands`."""

import json
import sys
from random import Random
from tempfile import TemporaryDirectory

import trustme

from tests.bench.measure import heading, indexwhen, measure, row
from tests.bench.sites import manual, nginx
from tests.rig import BIN, ROOT, page

PAGES = 1000

_CALL = """
import pathlib, sys
from indexwhen import fingerprint
for file in sorted(pathlib.Path("site").glob("*/*/*.html"))[: int(sys.argv[1])]:
    assert fingerprint(file.read_bytes(), f"https://example.com/{file}")
"""


def scripted(count):
    """500 KB each, nearly all of it a framework's inline data."""
    random = Random(0)
    records = [{"id": random.getrandbits(64), "html": '<a href="/x">More</a>', "tags": ["a"] * 9} for _ in range(40)]
    scripts = f"<script>self.data.push({json.dumps(json.dumps(records))})</script>"
    scripts *= 490_000 // len(scripts)
    text = "<p>This paragraph tells of product {0}, and of <a href='/{0}'>its uses</a>.</p>" * 60
    return {f"/{number}.html": page(text.format(number), after=scripts) for number in range(count)}


def chinese(count):
    """50 KB each, with no spaces between the words."""
    random = Random(0)
    letters = [chr(code) for code in range(0x4E00, 0x5A00)] + ["，", "。"] * 150
    return {
        f"/{number}.html": page("".join(f"<p>{''.join(random.choices(letters, k=160))}</p>" for _ in range(100)))
        for number in range(count)
    }


def best(*command, **options):
    return f"{min(measure(*command, **options).seconds for _ in range(3)):.2f}"


def commands():
    heading("Command", "Seconds, best of three")
    for count in (100, PAGES):
        with nginx() as host:
            home, state = host.folder, host.folder / "state"
            host.deploy(manual(count))
            indexwhen(home, host.url, baseline=count)
            if count == 100:
                row("`indexwhen --help`", best(home, BIN / "indexwhen", "--help"))
                row("`indexwhen fingerprint URL`", best(home, BIN / "indexwhen", "fingerprint", host.url))
                row("Python: import `fingerprint`, and one page", best(home, sys.executable, "-c", _CALL, 1))
            row(f"Python: `fingerprint` of {count:,} pages", best(home, sys.executable, "-c", _CALL, count))
            run = BIN / "indexwhen", "run", host.url, "--state", state
            row(f"`indexwhen run`, quiet, {count:,} pages", best(home, *run))
            crawl = BIN / "scrapy", "crawl", "site", "-a", f"url={host.url}", "-a", f"state={state}"
            row(f"`scrapy crawl site`, quiet, {count:,} pages", best(home, *crawl, cwd=ROOT))


def scenes(name, pages, directives="", env=None):
    with nginx(directives, tls="ssl_" in directives) as host:
        runs = []
        for build, outcome in ((0, "baseline"), (1, "unchanged"), (1, "unchanged")):
            host.deploy(pages, build)
            runs.append(indexwhen(host.folder, host.url, env=env, **{outcome: len(pages)}))
        speeds = (f"{len(pages) / run.seconds:,.0f}" for run in runs)
        row(name, *speeds, f"{max(run.megabytes for run in runs):.0f} MB")


def inputs():
    print(f"\nPages a second, on {PAGES:,} pages.\n")
    heading("Pages", "First crawl", "After a rebuild", "Quiet run", "Peak memory of all processes")
    scenes("The manual, 50 KB", manual(PAGES))
    scenes("With gzip", manual(PAGES), "gzip on;")
    with TemporaryDirectory() as folder:
        authority, trusted, own = trustme.CA(), f"{folder}/authority.pem", f"{folder}/site.pem"
        authority.cert_pem.write_to_path(trusted)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
        directives = f"ssl_certificate {own}; ssl_certificate_key {own};"
        scenes("With TLS", manual(PAGES), directives, env={"SSL_CERT_FILE": trusted})
    scenes("Chinese text, 50 KB", chinese(PAGES))
    scenes("Mostly scripts, 500 KB", scripted(PAGES))


if __name__ == "__main__":
    commands()
    inputs()
