"""Where the live site is not what the last deploy left: a lost seal, a rollback, or a cache's old copy."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from indexwhen.cli.output import counted
from indexwhen.lastmod.live import LiveSite
from indexwhen.pipelines.dating.moments import HOUR, is_possible, moment_of
from indexwhen.pipelines.dating.shared_dates import Waves
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.values.reasons import Code, Reason

Written = Mapping[str, str | None]  # Dates as a sitemap has them, by URL.


class Mismatch(Code):
    NO_LIVE_SITE = (
        "Nothing is live at {site}, so this is taken for its first deploy: pages get their first dates, "
        "and none is to be sent."
    )
    NO_SEAL = (
        "The live sitemap has no seal, so only its credible dates are kept. That is right for a first stamp. "
        "Otherwise something strips the sitemap's comments, or the last deploy was not stamped."
    )
    SEAL_LOST = (
        "The live sitemap has lost its seal. Its dates look like those of `stamp`, and are kept. "
        "Whatever strips its comments also drops the changes that a failed `submit` left."
    )
    OLD_PAGES = (
        "The live site shows another version of {pages} than was last deployed, such as {url}: a cache's old "
        "copy, or the host's own edits. The build has them as before, so their dates stay."
    )
    OLD_SITEMAP = (
        "The live sitemap is older than {pages}, such as {url}, as when a cache keeps it. "
        "Their own dates cannot be known, so they are dated now."
    )
    OLD_SITEMAP_THROUGHOUT = (
        "The live sitemap is older than most live pages, as when a cache keeps it. Its dates are kept."
    )
    ALREADY_LIVE = (
        "{url} is live, though the live sitemap lacks it, as when a cache keeps an old sitemap. "
        "Such pages are dated as new."
    )
    CACHED = (
        "The live sitemap came from a cache that has kept it for {age:,} s. If there was a deploy since, "
        "its changes are dated again: have the deploy empty that cache."
    )
    ROLLED_BACK = (
        "The live site is older than the deploy that was sent at {at}: it was rolled back, or a cache keeps it. "
        "What differs between them is dated now and sent again: {pages}, such as {url}."
    )
    NO_RECEIPTS = "There are no receipts of `submit`, so the last deploy's changes are planned again: {changes}, such as {urls}. {cure}"
    REVERTED = (
        "This build takes {pages} back to the version before the last deploy, such as {url}. That moves the date."
    )


@dataclass
class Corrections:
    kept: dict[str, int | None] = field(default_factory=dict)  # Dates that stand, whatever the comparison found.
    behind: list[str] = field(default_factory=list)  # Pages that are newer than their sealed date.
    notices: list[Reason] = field(default_factory=list)


def check_seal(live: LiveSite, generated: Written, differing: Collection[str], now: float) -> Corrections:
    """`generated` are the dates that the build's own sitemaps came with."""
    if live.sealed:
        return Corrections()
    dates = {url: moment_of(written) for url, written in live.unsealed.items() if url not in differing}
    is_ours = (
        _is_our_form(live.unsealed.values())
        and all(is_possible(date, now + HOUR) for date in dates.values() if date is not None)
        and any(live.unsealed[url] != generated.get(url) for url in dates)
        # A generator that writes dates as we do may put the time of each build on every page.
        and not (_is_our_form(generated.values()) and _is_one_wave(generated) and _is_one_wave(live.unsealed))
    )
    return Corrections(dates, notices=[Mismatch.SEAL_LOST()]) if is_ours else Corrections(notices=[Mismatch.NO_SEAL()])


def _is_one_wave(dates: Written) -> bool:
    return any(wave.pages * 2 > len(dates) for wave in Waves(map(moment_of, dates.values()), len(dates)).each())


def _is_our_form(dates: Collection[str | None]) -> bool:
    written = list(filter(None, dates))
    return bool(written) and all(each == timestamp(max(0, moment_of(each) or 0)) for each in written)


def check_versions(live: LiveSite, built: Mapping[str, str], differing: Collection[str], rules: str) -> Corrections:
    """The seal knows which version of each page was deployed. `built` has the token of each page of the build."""
    result, record = Corrections(), live.record
    if record is None or record.rules != rules:
        return result
    sealed = [url for url in built if url in live.sealed]
    result.kept = {url: live.sealed[url] for url in sealed if url in differing and built[url] in record.versions}
    if old := [url for url in result.kept if url in live.tokens]:
        result.notices.append(Mismatch.OLD_PAGES(pages=counted(len(old), "page"), url=old[0]))
    behind = record.outdated({url: built[url] for url in sealed if built[url] == live.tokens.get(url)})
    if len(behind) > 10 and len(behind) * 2 > len(sealed):  # A new template, more likely than so many edits.
        result.notices.append(Mismatch.OLD_SITEMAP_THROUGHOUT())
    elif behind:
        result.behind = behind
        result.notices.append(Mismatch.OLD_SITEMAP(pages=counted(len(behind), "page"), url=behind[0]))
    if back := [url for url, each in record.unsent.items() if url in differing and built.get(url) == each.replaced]:
        result.notices.append(Mismatch.REVERTED(pages=counted(len(back), "page"), url=back[0]))
    return result
