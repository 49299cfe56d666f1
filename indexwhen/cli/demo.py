"""`indexwhen demo`."""

import click


@click.command()
def demo() -> None:
    """Run the real job on a bundled site, all on this machine.

    It takes a baseline, rebuilds the site with no edit, and then makes three edits.

    Example: indexwhen demo
    """
    from indexwhen.demo.script import play

    play()
