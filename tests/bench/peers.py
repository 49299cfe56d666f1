"""The programs that indexwhen is measured against."""

import json
import subprocess
import sys
from pathlib import Path

from tests.bench.measure import measure
from tests.rig import BIN, ROOT

URLWATCH = "urlwatch==2.29"


def urlwatch(home, urls):
    """It is installed on first use, apart from this project's own packages."""
    venv = ROOT / "build" / "urlwatch"
    if not (venv / "bin" / "urlwatch").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", URLWATCH], check=True)
    jobs = (json.dumps({"url": url, "filter": [{"css": "body"}, {"html2text": "re"}]}) for url in urls)
    (home / "urls.yaml").write_text("\n---\n".join(jobs))
    run = measure(home, venv / "bin" / "urlwatch", "--urls", home / "urls.yaml", "--cache", home / "urlwatch.db")
    assert "ERROR: " not in run.out, run.out[:2000]
    return run


def plain_spider(home, url, count):
    spider = Path(__file__).with_name("plain_spider.py")
    run = measure(
        home, BIN / "scrapy", "runspider", spider, "-a", f"url={url}/sitemap.xml", "-L", "INFO", "-O", "-:jsonl"
    )
    assert len(run.out.splitlines()) == count
    return run
