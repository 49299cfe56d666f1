"""Baseline, rebuild, three edits; and for the console, a hold and an incident. Every count is measured."""

import os
import secrets
import sys
import webbrowser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from indexwhen.cli.output import counted, say, show_messages, show_summary
from indexwhen.cli.run import run_with_progress
from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Task
from indexwhen.demo.host import Host
from indexwhen.demo.shop import Shop
from indexwhen.pipelines.running.summary import EXIT_HELD
from indexwhen.pipelines.values.site import Site


def play(listen: str | None = None) -> None:
    """With `listen`, it goes on to serve the console there."""
    shop, key = Shop(), secrets.token_hex(16)
    os.environ["no_proxy"] = "127.0.0.1"
    with Host() as host, TemporaryDirectory(prefix="indexwhen-demo-") as state:
        endpoint = f"{host.origin}/indexnow"
        config = Config(url=Site.parse(host.origin), state=Path(state), key=key, endpoint=endpoint, resend_after=0)

        def deploy(story: str) -> None:
            say(story, colour="cyan")
            host.files, host.received = shop.build(host.origin) | {f"/{key}.txt": key.encode()}, []
            (summary,) = run_with_progress([Task(config)])
            show_summary(summary)
            if summary.exit_code != EXIT_HELD:  # The commands that it would name do not know the demo's state.
                show_messages(summary)
            changed = f"The bytes of {counted(summary.bytes_changed, 'page')} changed. " if shop.builds > 1 else ""
            held = f" Held: {counted(summary.held, 'URL')}." if summary.held else ""
            say(f"{changed}The endpoint received {counted(len(host.received), 'URL')}.{held}\n")
            if summary.problems:
                sys.exit(summary.exit_code)

        deploy("1. The first run")
        deploy("2. A rebuild: new asset names, a new build id, and a new tip on every page")
        shop.prices["/seeds/early-pea/"] = "$3.90"
        shop.watering = "Water seedlings every evening."
        shop.about = "We pack every order by hand, in paper."
        deploy("3. Another rebuild, with three edits: a price, a word and a phrase")
        if listen:
            shop.harvest, shop.hidden = "can be picked", "/seeds/winter-"
            deploy("4. A bad day: every seed is reworded, and the winter seeds turn noindex")
            _serve(replace(config, listen=listen, console_password=secrets.token_hex(6)))
        host.shutdown()
    say("Try your own site: indexwhen run https://example.com")


def _serve(config: Config) -> None:
    from indexwhen.server.app import serve_sites

    def ready(url: str) -> None:
        say(f"\nOpen {url}/ and log in with the password {config.console_password}", colour="cyan")
        say("Answer the hold and the incident there. Ctrl-C ends the demo, and nothing is kept.\n")
        # With no display, the browser would be one for the terminal, and would hide the password.
        if sys.stdout.isatty() and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    serve_sites([config], ready)
