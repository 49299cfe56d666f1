"""Where `stamp` keeps its ledgers."""

from indexwhen.config.options import Config
from indexwhen.pipelines.store import SUFFIX
from indexwhen.state import SiteFiles, state_folder

_BUILDS = "builds"  # Apart from the runs' stores, whose changes have yet to be sent.


def ledger_files(config: Config) -> SiteFiles:
    return SiteFiles(state_folder(config) / _BUILDS, config.site.name)


def stored_ledgers(shared: Config, sites: list[Config]) -> list[SiteFiles]:
    """Each is a store like a run's, in which a run is a build. `Ledger.date_of` gives a page's date."""
    folders = dict.fromkeys(state_folder(config) / _BUILDS for config in (shared, *sites))
    return [SiteFiles(path.parent, path.stem) for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))]
