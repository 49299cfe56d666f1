"""The console's addresses. They are relative and one level deep, so that a proxy may serve them under any folder."""

from urllib.parse import urlencode


def site_link(site: str, focus: str | None = None) -> str:
    """`focus` is the id of a cause or an incident."""
    return "site?" + urlencode({"site": site} | ({"focus": focus} if focus else {}))


def page_link(site: str, url: str) -> str:
    return "page?" + urlencode({"site": site, "url": url})


def list_link(site: str, of: str, **which: object) -> str:
    return "list?" + urlencode({"site": site, "of": of} | {name: value for name, value in which.items() if value})
