"""python -m tests.accuracy CLONES [LABELS...]"""

import shlex
from pathlib import Path

import click

from tests.accuracy.clones import clone_name, find_clone
from tests.accuracy.in_process import replay_in_process
from tests.accuracy.labels import KEPT, Site, Unusable
from tests.accuracy.replay import replay

FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("clones", type=click.Path(file_okay=False, path_type=Path))
@click.argument("labels", nargs=-1, type=FILE)
@click.option("--verbose", "-v", is_flag=True, help="Name each page that was missed or sent for nothing.")
@click.option("--program", type=FILE, help="Score this indexwhen command, such as an earlier release's.")
@click.option("--quick", is_flag=True, help="Score edited pages alone, in this process and with no server.")
def accuracy(clones, labels, verbose, program, quick):
    """Replay labelled deploys on loopback, and count misses and false alarms.

    CLONES is a folder with a git clone of each site, named OWNER+NAME. Nothing is downloaded: for a clone that is not
    there, the command that gets it is printed. LABELS are files like those in tests/accuracy/labels, which are the
    default. The exit code is 1 if a run failed.
    """
    try:
        sites = [Site.read(file) for file in labels or sorted(KEPT.glob("*.toml"))]
        require_clones(clones, sites)
        click.echo("| Site | Changes | Missed | False alarms |\n|---|---|---|---|")
        everything = []
        for site in sites:
            clone = find_clone(clones, site)
            scores = list(replay_in_process(site, clone) if quick else replay(site, clone, program))
            click.echo(row(site.name, scores))
            for score in scores:
                show_faults(score, verbose)
            everything += scores
    except Unusable as error:
        raise click.UsageError(str(error)) from error
    click.echo(row("All", everything))
    raise SystemExit(any(score.failure for score in everything))


def require_clones(clones, sites):
    commands = [
        shlex.join(["git", "clone", "--bare", f"https://github.com/{site.repository}", str(clones / clone_name(site))])
        for site in sites
        if not find_clone(clones, site)
    ]
    if commands:
        raise Unusable("\n".join(["these clones are needed first:", *commands]))


def row(name, scores):
    counts = [(score.changes, len(score.missed), len(score.false_alarms)) for score in scores]
    return f"| {name} | " + " | ".join(str(sum(column)) for column in zip(*counts, strict=True)) + " |"


def show_faults(score, verbose):
    faults = [score.failure] if score.failure else []
    if verbose:
        faults += [f"missed {path!r}" for path in score.missed]
        faults += [f"false alarm {path!r}" for path in score.false_alarms]
    for fault in faults:
        click.echo(f"  {score.commit[:7]}: {fault}", err=True)


if __name__ == "__main__":
    accuracy(prog_name="python -m tests.accuracy")
