"""The `indexwhen` command."""

import gc
import io
import json
import sys
from difflib import get_close_matches
from importlib import import_module

import click

from indexwhen.pipelines.running.audit_log import printable
from indexwhen.pipelines.values.errors import IndexwhenError

# Each command's module in this package. A module imports what is slow to load inside its commands.
COMMANDS = {
    "run": "run",
    "demo": "demo",
    "init": "init",
    "doctor": "doctor",
    "status": "status",
    "log": "log",
    "why": "why",
    "report": "report",
    "visits": "visits",
    "moves": "moves",
    "approve": "answer",
    "discard": "answer",
    "answers": "answer",
    "submit": "submit",
    "fingerprint": "fingerprint",
    "diff": "diff",
    "stamp": "stamp",
    "sitemap": "sitemap",
    "audit": "audit",
    "serve": "serve",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"indexwhen.cli.{COMMANDS[cmd_name]}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Click suggests only among the commands that are loaded."""
        typed = args[0]
        meant = [f"run {typed}"] if "." in typed or "/" in typed else get_close_matches(typed, COMMANDS, 1)
        if meant and typed not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"No such command {typed!r}. Did you mean {meant[0]!r}?")
        return super().resolve_command(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="indexwhen")
def indexwhen() -> None:
    """Tell search engines about a page when, and only when, it has really changed.

    Example: indexwhen run https://example.com
    """


def main() -> None:
    gc.set_threshold(20_000)  # Imports and a crawl make many objects and next to no cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Cron's locale may not know a page's script.
    try:
        indexwhen()
    except IndexwhenError as error:
        if "--json" in sys.argv:
            click.echo(json.dumps({"exit_code": error.exit_code, "problems": [str(error)]}))
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(error.exit_code)
    except OSError as error:  # Such as output that goes to a full disk.
        sys.exit(f"Error: {printable(str(error))}")
    finally:
        gc.freeze()  # Spares the exit a search through every object.
