"""Whether a person typed a URL or a path, and which page or file they meant by it."""

import os
import re

from indexwhen.pipelines.values.site import Site, page_url

_SCHEME = re.compile(r"[a-z][\w+.-]*://", re.I)
_HOST = re.compile(
    r"""(?:[^/@]*:[^/@]*@)?                     # A login, so that it is refused and never taken for a path.
    (?: localhost | \[[\da-f:.]+\] | \d+(?:\.\d+){3} | [\w.-]+(?=:\d)
      | (?:[\w-]+\.)+ (?!(?:[sx]?html?|php|aspx?|jsp|pdf|txt|xml|gz)\b) [^\W\d_][\w-]+ \.?
    ) (?::\d+)? (?:[/?\#]|$)""",
    re.I | re.X,
)


def is_url(typed: str) -> bool:
    """It starts with a scheme or a host name. `about.html` and `v1.2/notes` are paths."""
    return bool(_SCHEME.match(typed) or _HOST.match(typed))


def names_file(typed: str) -> bool:
    """For a command that takes both: a file or folder that exists wins over a host of its name."""
    return not is_url(typed.strip()) or os.path.exists(typed)  # noqa: PTH110 (it never raises)


def unwrapped(typed: str) -> str:
    """Mail and chat put brackets and quotes around an address."""
    return typed.strip().strip("<>\"'`“”‘’").strip()


def address_on(site: Site, typed: str) -> str:
    """A URL as it is; a path as it would be on `site`."""
    text = unwrapped(typed)
    if not text or text.startswith("//") or is_url(text):
        return page_url(text.removeprefix("//"))
    path = "/" + text.removeprefix("./").removeprefix("/")
    return page_url(site.origin + (path if site.has_page(page_url(site.origin + path)) else site.folder + path[1:]))
