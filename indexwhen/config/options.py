"""Every setting, defined once. Each is a flag, an INDEXWHEN_* variable and a line of indexwhen.toml."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from indexwhen.config import values as v
from indexwhen.pipelines.delivery.protocol import GOOGLE_ENDPOINT
from indexwhen.pipelines.reading.rules import Selectors
from indexwhen.pipelines.values.site import Site


class Setting(NamedTuple):
    parse: Callable[[object], Any]
    metavar: str  # Empty for a switch; ends in "..." for a list.
    help: str
    default: object  # As a user would type it.

    @property
    def is_list(self) -> bool:
        return self.metavar.endswith("...")


def _setting(parse: Callable[[object], Any], metavar: str, help: str, default: object = None) -> Any:
    if metavar.endswith("..."):
        parse, default = v.several(parse), default or ()
    value = None if default is None else parse(default)
    return field(default=value, repr=False, metadata={"setting": Setting(parse, metavar, help, default)})


@dataclass(frozen=True)
class Config:
    """The settings of one site. Durations are in seconds."""

    url: Site | None = _setting(v.site, "URL", "The site, a folder of it, a sitemap or robots.txt.")
    state: Path | None = _setting(v.path, "DIR", "The folder of stores and audit logs.")
    expect_state: bool = _setting(v.switch, "", "Fail if the site has no baseline, and do not start one.", False)
    dry_run: bool = _setting(v.switch, "", "Show what would happen, and change nothing.", False)
    json: bool = _setting(v.switch, "", "Print one JSON object.", False)
    quiet: bool = _setting(v.switch, "", "Print nothing unless something needs attention.", False)

    key: str | None = _setting(v.key, "KEY", "The site's IndexNow key.")
    key_location: str | None = _setting(v.key_location, "URL", "The key file, if it is not /KEY.txt.")
    endpoint: str = _setting(v.endpoint, "URL", "An IndexNow endpoint, or an engine's name such as bing.", "indexnow")
    resend_after: float = _setting(v.duration, "DURATION", "The least time between two sends of one URL.", "10m")
    on_change: str | None = _setting(v.address, "URL", "Post each run's changes to this address, as JSON.")
    on_change_secret: str | None = _setting(v.text, "SECRET", "Signs those posts, as Standard Webhooks.")
    google_key: Path | None = _setting(v.path, "FILE", "A service account's key, for Search Console.")
    google_endpoint: str = _setting(v.address, "URL", "The address of the Search Console API.", GOOGLE_ENDPOINT)
    deploy: str | None = _setting(v.text, "ID", "The commit or deploy that a run looks at. CI's own is found.")

    hold: bool = _setting(v.switch, "", "Hold a wave of changes for approval.", True)
    hold_share: float = _setting(v.share, "SHARE", "A wave is more than this share of the known pages.", "50%")
    hold_min: int = _setting(v.count, "N", "Fewer changes than this are no wave, whatever their share.", 50)
    hold_max: int = _setting(v.count, "N", "More changes than this are a wave, whatever their share.", 5000)
    key_pages: tuple[str, ...] = _setting(v.pattern, "PATTERN...", "Losing one of these pages is an incident.")
    send_on: tuple[str, ...] = _setting(
        v.signal,
        "SIGNAL...",
        "The signals whose change is sent. The others are hreflang and structured_data.",
        ("status", "robots", "canonical", "title", "description"),
    )

    include: tuple[str, ...] = _setting(v.pattern, "PATTERN...", "Track only the pages that match.")
    exclude: tuple[str, ...] = _setting(v.pattern, "PATTERN...", "Skip the pages that match.")
    follow_links: bool = _setting(v.switch, "", "Also track linked pages that the sitemap lacks.", False)
    content: str | None = _setting(v.selector, "SELECTOR", "Read only what this CSS or XPath selects.")
    ignore: tuple[str, ...] = _setting(v.selector, "SELECTOR...", "Leave out what this CSS or XPath selects.")

    full: bool = _setting(v.switch, "", "Fetch every page whole, with no conditional requests.", False)
    only: tuple[str, ...] = _setting(v.text, "PAGE...", "Check just this page, given as a URL or a path.")
    sweep: float | None = _setting(
        v.positive_duration, "DURATION", "Check part of the site, and all of it in this time."
    )
    max_time: float | None = _setting(
        v.positive_duration, "DURATION", "Leave the rest to the next run after this long."
    )
    timeout: float = _setting(v.positive_duration, "DURATION", "The most time for one page.", "20s")
    concurrency: int = _setting(v.count, "N", "The most requests at a time; fewer if the site slows down.", 64)
    header: tuple[tuple[str, str], ...] = _setting(v.header, "'NAME: VALUE'...", "Send this to the site's own host.")
    auth: str | None = _setting(v.login, "USER:PASSWORD", "Basic authentication, for the site's own host.")
    chromium: Path | None = _setting(v.path, "FILE", "The browser for pages that need one, if it is not on PATH.")

    timezone: str | None = _setting(v.zone, "ZONE", "The site's time zone in the report and console, as Europe/Paris.")
    notify: tuple[str, ...] = _setting(v.text, "URL...", "Tell this Apprise URL of a failed run or a hold.")
    heartbeat: str | None = _setting(v.address, "URL", "Ping this address after a successful run.")

    listen: str = _setting(v.text, "HOST:PORT", "Where the server listens.", "127.0.0.1:8787")
    every: float | None = _setting(
        v.positive_duration, "DURATION", "Also run on this schedule. With a sweep: a tenth of it, at most 10m."
    )
    settle: float = _setting(v.duration, "DURATION", "How long a webhook waits for others before its run.", "30s")
    recheck_after: float = _setting(v.duration, "DURATION", "When a deploy is looked at again; 0 for never.", "10m")
    webhook_secret: str | None = _setting(v.text, "SECRET", "Signs webhooks. Without it, none is accepted.")
    environment: tuple[str, ...] = _setting(
        v.name,
        "PATTERN...",
        "Deploys to these environments are live.",
        ("production", "production *", "production/*", "* (production)", "prod", "github-pages"),
    )
    branch: tuple[str, ...] = _setting(
        v.name,
        "PATTERN...",
        "Builds of these branches or tags are live.",
        ("main", "master", "gh-pages", "production", "refs/tags/*", "v[0-9]*.*", "[0-9]*.[0-9]*"),
    )
    workflow: tuple[str, ...] = _setting(v.text, "NAME...", "GitHub workflows that deploy the site.")
    project: str | None = _setting(v.text, "ID", "Take only this project's or service's webhooks.")
    console_password: str | None = _setting(v.password, "PASSWORD", "Switches the web console on.")
    console_url: str | None = _setting(v.address, "URL", "The console's public address, for the links in alerts.")

    selectors: tuple[Selectors, ...] = ()  # The file's [[selectors]] tables.
    follow_up: bool = True  # Whether one fix may follow a send at once. A `resend_after` that is given allows none.
    file: Path | None = None  # The file that was read.

    @property
    def site(self) -> Site:
        assert self.url, "these settings are no site's"
        return self.url

    @property
    def all_selectors(self) -> tuple[Selectors, ...]:
        everywhere = Selectors(content=self.content, ignore=self.ignore)
        return (*self.selectors, everywhere) if everywhere != Selectors() else self.selectors

    @property
    def secrets(self) -> tuple[str, ...]:
        """Never shown. Values too short to be secret are left, since masking them would garble every line."""
        password = (self.auth or "").partition(":")[2]
        tokens = [value for name, value in self.header if not name.lower().startswith(("accept", "user-agent", "host"))]
        found = [self.key, self.webhook_secret, self.on_change_secret, self.console_password, password, *tokens]
        found += [self.heartbeat, self.on_change, *self.notify]
        return tuple(each for each in found if each and len(each) >= 8)


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Config) if each.metadata}
