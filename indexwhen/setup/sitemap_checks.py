"""What `doctor` makes of a site's sitemaps, with the cure for each fault."""

from collections.abc import Iterator

from indexwhen.cli.output import counted
from indexwhen.crawler.fetching.failures import Failure
from indexwhen.crawler.sitemaps.codes import Listed
from indexwhen.crawler.sitemaps.walk import Walk
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.reasons import Code, Reason
from indexwhen.setup.checks import FAILED, LET_THROUGH, OK, WARNING, Check

_NEW_ADDRESS = "Put the new address in `url`."
_PUBLIC_ADDRESS = "Build the sitemap with the site's public address, or set `url` to the host that it lists."
_PUBLISH = "Publish a sitemap that lists the pages, and name it in robots.txt or in the `url` setting."
_MAKE_WHOLE = "Make that address answer 200 with the whole file, or stop naming it in robots.txt and the sitemap index."
# A request's failure comes before what it was a request for.
_CURES: dict[Code, str] = {
    Failure.CHALLENGED: LET_THROUGH,
    Failure.NEEDS_LOGIN: f"If the site needs a login, set `auth`. Otherwise: {LET_THROUGH}",
    Failure.LOGIN_WITHHELD: _NEW_ADDRESS,
    Failure.UNTRUSTED_CERTIFICATE: "Renew the certificate, or name its authority's file in SSL_CERT_FILE.",
    Listed.SITE_UNREACHABLE: "Check the address, and that this machine can reach it.",
    **dict.fromkeys((Listed.SITE_MOVED, Listed.SITE_AWAY), _NEW_ADDRESS),
    **dict.fromkeys((Listed.FOREIGN_SITEMAP_UNREAD, Listed.NO_PAGES_ON_HOST), _PUBLIC_ADDRESS),
    **dict.fromkeys((Listed.NO_PAGES_READ, Listed.NO_PAGES_LISTED, Listed.NO_SITEMAP), _PUBLISH),
}


def check_sitemaps(summary: Summary, walk: Walk) -> Iterator[Check]:
    # The summary keeps only each message's own code, and the walk what lay behind it.
    behind = [code for fault in walk.faults for code in _codes(fault)[1:]]
    for message in summary.problems:
        yield Check("sitemaps", FAILED, message, _cure([summary.codes.get(message), *behind]) or _MAKE_WHOLE)
    if not (summary.problems or walk.is_by_links):
        files = summary.sitemaps[0] if len(summary.sitemaps) == 1 else counted(len(summary.sitemaps), "sitemap")
        yield Check("sitemaps", OK, f"{counted(walk.own_pages, 'page')} listed in {files}")
    for message in summary.warnings:
        cure = _cure([summary.codes.get(message)]) or "Mend what generates the sitemap."
        yield Check("sitemaps", WARNING, message, cure)


def failed_listing(reason: Reason | str) -> Check:
    return Check("sitemaps", FAILED, str(reason), _cure(_codes(reason)) or _MAKE_WHOLE)


def _codes(reason: object) -> list[str | None]:
    return [reason.code.id, *_codes(reason.data.get("why"))] if isinstance(reason, Reason) else []


def _cure(codes: list[str | None]) -> str | None:
    return next((cure for code, cure in _CURES.items() if code.id in codes), None)
