"""What people should be alerted to, given what they have been told.

A topic is a fault, an incident or a hold. It is news when its version is not the one that they last heard.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from time import time
from typing import NamedTuple

from indexwhen.cli.output import counted
from indexwhen.config.options import Config
from indexwhen.console.links import site_link
from indexwhen.crawler.run_summary import Remark
from indexwhen.explain.cause_facts import ENDINGS, headline, how_to_answer, incident_advice, with_examples
from indexwhen.pipelines.deciding.closures import recent_closures
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import read_store
from indexwhen.pipelines.store.past_causes import HeldCause, PastCauses, PastIncident
from indexwhen.pipelines.values.errors import StoreError
from indexwhen.state import SiteFiles

# What an alert can be about, the most urgent first, with its title and Apprise's type for it.
SUBJECTS = {
    "started": ("an incident has started", "failure"),
    "changed": ("an incident has changed", "failure"),
    "fault": ("a run failed", "failure"),
    "closed": ("engines are kept from pages", "failure"),
    "held": ("changes are held", "warning"),
    "ended": ("an incident is over", "success"),
}

# Numbers, addresses and asides differ from run to run while the fault stays the same.
_PARTICULARS = re.compile(r"\(.*\)|\S*[\d/]\S*")

Told = dict[str, str]  # The version of each topic.


class Item(NamedTuple):
    subject: str
    text: str


def speaks_for_site(config: Config, summary: Summary) -> bool:
    """A delivery with no crawl, or a check of named pages, shows nothing about the rest."""
    return bool(summary.run) and not config.only


def news_for(config: Config, summary: Summary, told: Mapping[str, str]) -> tuple[list[Item], Told]:
    """The news, the most urgent first, and what will have been told once it is out."""
    faults = _faults(summary)
    # Only a good run shows that a fault has passed: one failure may hide another.
    has_passed = speaks_for_site(config, summary) and not faults
    after = {topic: version for topic, version in told.items() if not (has_passed and topic.startswith("fault "))}
    after |= dict.fromkeys(faults, "")
    news = [Item("fault", text + _link(config)) for topic, text in faults.items() if topic not in told]
    store = SiteFiles.of(config).store
    with suppress(StoreError, OSError):  # The run has met that fault too.
        if store.exists():
            with read_store(store) as opened:
                past_causes = PastCauses(opened.db)
                incidents, held = past_causes.open_incidents(), past_causes.held_causes()
                now = {f"incident {each.id}": str(each.pages) for each in incidents}
                now |= {f"held {each.since}": "" for each in held}
                closures = recent_closures(opened, time())
                now |= {f"closed {name}": str(at) for name, (at, _) in closures.items()}
                news += [
                    Item("closed", message + _link(config))
                    for name, (at, message) in closures.items()
                    if told.get(f"closed {name}") != str(at)
                ]
                news += _of_ended(config, past_causes, [topic for topic in told if topic not in now])
            news += [*_of_incidents(config, incidents, told), *_of_held(config, held, told)]
            after = {topic: version for topic, version in after.items() if topic.startswith("fault ")} | now
    return sorted(news, key=lambda item: list(SUBJECTS).index(item.subject)), after


def _faults(summary: Summary) -> dict[str, str]:
    faults: dict[str, str] = {}
    for text in summary.problems:
        code = summary.codes.get(text)
        if not (code == Remark.CANNOT_VOUCH.id and summary.incidents):  # Or an outage would be told twice.
            topic = f"fault {code or sha256(ascii(_PARTICULARS.sub('', text)).encode()).hexdigest()[:12]}"
            faults[topic] = f"{faults[topic]}\n{text}" if topic in faults else text
    return faults


def _of_incidents(config: Config, incidents: list[PastIncident], told: Mapping[str, str]) -> Iterator[Item]:
    for each in incidents:
        if (pages := told.get(f"incident {each.id}")) != str(each.pages):
            was = f" There were {pages}." if pages else ""
            text = f"{with_examples(each)}.{was} {incident_advice(each)}{_link(config, each.id)}"
            yield Item("changed" if pages else "started", text)


def _of_ended(config: Config, past_causes: PastCauses, topics: list[str]) -> Iterator[Item]:
    for topic in topics:
        if topic.startswith("incident ") and (each := past_causes.incident(topic.partition(" ")[2])) and each.ending:
            text = f"The incident is over in which {headline(each)}. {ENDINGS[each.ending]}."
            yield Item("ended", text + _link(config, each.id))


def _of_held(config: Config, held: list[HeldCause], told: Mapping[str, str]) -> Iterator[Item]:
    """More causes on pages that are held already are no news: someone has been asked to look."""
    for each in held:
        if f"held {each.since}" not in told:
            text = f"Held on {counted(each.pages, 'page')}: {each.headline}. {how_to_answer(each.id)}"
            yield Item("held", text + _link(config, each.id))


def _link(config: Config, focus: str | None = None) -> str:
    return f"\n{config.console_url.rstrip('/')}/{site_link(config.site.name, focus)}" if config.console_url else ""
