"""The sites that a command can speak of: those in the state folder, and those that are only configured so far."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo

from indexwhen.config.options import Config
from indexwhen.pipelines.store import SUFFIX, Store, read_store
from indexwhen.pipelines.store.past_causes import PastCauses
from indexwhen.pipelines.store.past_runs import PastRuns
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import Site
from indexwhen.state import SiteFiles, state_folder, stored_ledgers, stored_site, stored_sites


@dataclass(frozen=True)
class Stored:
    files: SiteFiles
    site: Site
    config: Config | None  # None for a site that is in no configuration file.
    store: Store
    past_runs: PastRuns
    zone: tzinfo = UTC  # For the report and the console.

    @property
    def past_causes(self) -> PastCauses:
        return PastCauses(self.store.db)


@contextmanager
def open_sites(
    shared: Config, configured: list[Config], wanted: str | None = None, *, required: bool = True
) -> Iterator[list[Stored]]:
    """The stored sites; with `wanted`, those that it names."""
    everyone = [shared, *configured]
    secrets = [secret for config in everyone for secret in config.secrets]
    by_files = {SiteFiles.of(config): config for config in configured}
    for config in everyone:
        SiteFiles(state_folder(config), "any").check_reachable()
    any_stored = any(any(state_folder(config).glob(f"*{SUFFIX}")) for config in everyone)
    with ExitStack() as stack:
        sites = [
            stack.enter_context(open_site(files, by_files.get(files), secrets, zone_for(by_files.get(files, shared))))
            for files in (stored_sites(shared, configured) if required or any_stored else ())
        ]
        chosen = sites if wanted is None else _named(sites, Site.parse(wanted))
        if required and not chosen:
            raise not_stored(str(wanted), sites)
        yield chosen


@contextmanager
def open_ledgers(shared: Config, configured: list[Config]) -> Iterator[list[Stored]]:
    """Those of `stamp`, in which a run is a build."""
    secrets = [secret for config in (shared, *configured) for secret in config.secrets]
    with ExitStack() as stack:
        yield [stack.enter_context(open_site(files, None, secrets)) for files in stored_ledgers(shared, configured)]


@contextmanager
def open_site(files: SiteFiles, config: Config | None, secrets: Sequence[str], zone: tzinfo = UTC) -> Iterator[Stored]:
    with read_store(files.store, secrets) as store:
        site = stored_site(store)
        if config and not site.former_host:  # It may have redirected to another host from the start.
            site = Site(site.url, former_host=config.site.host)
        yield Stored(files, site, config, store, PastRuns(store.db), zone)


def zone_for(config: Config) -> tzinfo:
    return ZoneInfo(config.timezone) if config.timezone else UTC


def _named(sites: list[Stored], wanted: Site) -> list[Stored]:
    exact = [each for each in sites if wanted.name in (each.files.name, each.site.name)]
    return exact or [each for each in sites if overlap(each.site, wanted)]


def overlap(one: Site, other: Site) -> bool:
    return one.has_page(other.url) or other.has_page(one.url)


def not_stored(typed: str, sites: list[Stored]) -> UsageError:
    return UsageError(f"{typed} is on no stored site. These are stored: {', '.join(each.site.url for each in sites)}")
