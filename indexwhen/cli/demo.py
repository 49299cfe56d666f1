"""`indexwhen demo`."""

import click


@click.command()
@click.option("--serve", is_flag=True, help="Go on to a hold and an incident, and open the console on them.")
@click.option(
    "--listen", metavar="HOST:PORT", default="127.0.0.1:0", help="Where it listens. [default: a free loopback port]"
)
def demo(serve: bool, listen: str) -> None:
    """Run the real job on a bundled site, all on this machine.

    It takes a baseline, rebuilds the site with no edit, and then makes three edits.

    Example: indexwhen demo --serve
    """
    from indexwhen.demo.script import play

    play(listen if serve else None)
