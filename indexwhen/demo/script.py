"""Baseline, rebuild, three edits. Every count that is printed is measured."""

import os
import secrets
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.cli.output import counted, say, show_messages, show_summary
from indexwhen.cli.run import run_with_progress
from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Task
from indexwhen.demo.host import Host
from indexwhen.demo.shop import Shop
from indexwhen.pipelines.site import Site


def play() -> None:
    shop, key = Shop(), secrets.token_hex(16)
    os.environ["no_proxy"] = "127.0.0.1"
    with Host() as host, TemporaryDirectory(prefix="indexwhen-demo-") as state:
        config = Config(url=Site.parse(host.origin), state=Path(state), key=key, endpoint=f"{host.origin}/indexnow")

        def deploy(story: str) -> None:
            say(story, colour="cyan")
            host.files, host.received = shop.build(host.origin) | {f"/{key}.txt": key.encode()}, []
            (summary,) = run_with_progress([Task(config)])
            show_summary(summary)
            show_messages(summary)
            changed = f"The bytes of {counted(summary.bytes_changed, 'page')} changed. " if shop.builds > 1 else ""
            say(f"{changed}The endpoint received {counted(len(host.received), 'URL')}.\n")
            if summary.exit_code:
                sys.exit(summary.exit_code)

        deploy("1. The first run")
        deploy("2. A rebuild: new asset names, a new build id, and a new tip on every page")
        shop.prices["/seeds/early-pea/"] = "$3.90"
        shop.watering = "Water seedlings every evening."
        shop.about = "We pack every order by hand, in paper."
        deploy("3. Another rebuild, with three edits: a price, a word and a phrase")
        host.shutdown()
    say("Try your own site: indexwhen run https://example.com")
