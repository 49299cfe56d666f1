"""The state folder: one store, one audit log and one lock for each site."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_state_path

from indexwhen.config.options import Config
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.store import SUFFIX, Store, open_store
from indexwhen.pipelines.store.database import copy, explained
from indexwhen.pipelines.store.facts import addresses_in
from indexwhen.pipelines.values.errors import StoreError, UsageError
from indexwhen.pipelines.values.outcomes import Event
from indexwhen.pipelines.values.site import Site


def state_folder(config: Config) -> Path:
    return config.state or user_state_path("indexwhen")


@dataclass(frozen=True)
class SiteFiles:
    folder: Path
    name: str

    @classmethod
    def of(cls, config: Config) -> "SiteFiles":
        """A site that has moved keeps the files that it had."""
        own = cls(state_folder(config), config.site.name)
        return own if os.path.exists(own.store) else _before_move(own) or own  # noqa: PTH110 (it raises no error)

    @property
    def store(self) -> Path:
        return self.folder / f"{self.name}{SUFFIX}"

    @property
    def log(self) -> Path:
        return self.folder / f"{self.name}.jsonl"

    @property
    def lock(self) -> Path:
        return self.folder / f"{self.name}.lock"

    def check_reachable(self) -> None:
        try:
            self.store.exists()
        except OSError as error:
            raise self._unusable(error.strerror) from None

    def _unusable(self, why: str | None) -> UsageError:
        return UsageError(f"The state folder {self.folder} cannot be used ({why}): choose another with --state.")

    def prepare(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable("it is a file" if isinstance(error, FileExistsError) else error.strerror) from None
        if not os.access(self.folder, os.W_OK | os.X_OK):
            raise UsageError(
                f"The state folder {self.folder} is read-only: make it writable, or choose another with --state."
            )

    @contextmanager
    def open(self, *, dry_run: bool = False) -> Iterator[Store]:
        """A dry run gets a copy, which is then thrown away."""
        if not dry_run:
            with open_store(self.store) as store:
                yield store
            return
        if self.folder.is_file():
            self.prepare()
        with TemporaryDirectory(prefix="indexwhen-") as scratch:
            duplicate = Path(scratch) / self.store.name
            if self.store.exists():
                with explained(self.store):
                    copy(self.store, duplicate)
            with open_store(duplicate, shown_as=self.store) as store:
                yield store

    def audit_log(self, config: Config) -> AuditLog:
        return AuditLog(None if config.dry_run else self.log, self.name, config.secrets)

    def log_afterwards(self, config: Config, run: int | None, event: Event, **fields: object) -> None:
        """Add a line for a run that has ended, where the site has a log that can be written."""
        with suppress(StoreError, OSError):
            if self.log.exists():  # A log with no store beside it would be taken for a sign of lost state.
                log = self.audit_log(config)
                log.run = run
                log.write(event, **fields)


def _before_move(new: SiteFiles) -> SiteFiles | None:
    with suppress(OSError):
        for path in sorted(new.folder.glob(f"*{SUFFIX}")):
            if any(Site(url).name == new.name for url in addresses_in(path)):
                return SiteFiles(new.folder, path.stem)
    return None


def stored_sites(shared: Config, sites: list[Config]) -> list[SiteFiles]:
    """Every site in the state folder, and in the folders of configured sites."""
    folders = dict.fromkeys(state_folder(config) for config in (shared, *sites))
    found = [SiteFiles(path.parent, path.stem) for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))]
    if not found:
        raise UsageError(
            f"No site is stored in {state_folder(shared)}: run one first, or name its folder with --state."
        )
    return found


def stored_site(store: Store) -> Site:
    """The site as its last run knew it."""
    return store.facts.site()


_BUILDS = "builds"  # Apart from the runs' stores, whose changes have yet to be sent.


def ledger_files(config: Config) -> SiteFiles:
    return SiteFiles(state_folder(config) / _BUILDS, config.site.name)


def stored_ledgers(shared: Config, sites: list[Config]) -> list[SiteFiles]:
    """Each is a store like a run's, in which a run is a build. `Ledger.date_of` gives a page's date."""
    folders = dict.fromkeys(state_folder(config) / _BUILDS for config in (shared, *sites))
    return [SiteFiles(path.parent, path.stem) for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))]
