"""Follow redirects as a browser would, with the cookies that they set, for the length of one fetch.

Scrapy's own cannot stop at an address and hand back the redirect. Here `meta["follow"]` says which addresses may be
followed. If it is None, a redirect is itself the answer, unless it turns out to be a detour that sets a cookie and
comes back.
"""

from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.pipelines.values.site import host_of, origin_of, path_of, registrable_domain
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, REDIRECTS

MAX_REDIRECTS = 8

_LOGINS = ("Authorization", "Cookie")
_CONDITIONS = ("If-None-Match", "If-Modified-Since")


class Trail:
    """The redirects of one fetch."""

    def __init__(self, first: Request, answer: Response) -> None:
        self.first = first
        self.answer = answer  # The latest from the first address.
        self.jar = CookieJar()
        self.asked = {(first.url, b"")}  # Each address, with the cookies that it was given.
        self.hops = 0

    def cookies_for(self, url: str) -> bytes:
        bare = Request(url, meta={"verbatim_url": True})
        self.jar.add_cookie_header(bare)
        return bare.headers.get("Cookie") or b""

    def may_come_back(self, response: Response, onward: str) -> bool:
        """Another site is asked only if it has been told the way back, or is the site's own and shares its cookies."""
        if self.shows_way_back(onward):
            return True
        here, there = (host_of(url).removeprefix("www.") for url in (self.first.url, onward))
        if here == there:
            return bool(self.jar) or response.status not in PERMANENT_REDIRECTS
        return bool(self.jar) and registrable_domain(here) == registrable_domain(there)

    def shows_way_back(self, url: str) -> bool:
        query, path = unquote(unquote(urlsplit(url).query)), unquote(path_of(self.first.url))
        return f"={path}" in query or host_of(self.first.url) + path in query

    def next_request(self, request: Request, status: int, url: str) -> Request:
        is_kept = status in (307, 308) or request.method == "HEAD"
        onward = request.replace(
            url=url,
            method=request.method if is_kept else "GET",
            body=request.body if is_kept else b"",
            meta=request.meta | {"trail": self, "retry_times": 0, "verbatim_url": True},
            dont_filter=True,
        )
        for name in (*_LOGINS, *_CONDITIONS, *(() if is_kept else ("Content-Type", "Content-Length"))):
            onward.headers.pop(name, None)
        same_origin = origin_of(url) == origin_of(self.first.url)
        for name in (_LOGINS if same_origin else ()) + (_CONDITIONS if url == self.first.url else ()):
            if value := self.first.headers.get(name):
                onward.headers[name] = value
        return onward


class RedirectsMiddleware:
    def process_request(self, request: Request) -> None:
        trail = request.meta.get("trail")
        if trail and (cookies := trail.cookies_for(request.url)) not in (given := request.headers.get("Cookie") or b""):
            request.headers["Cookie"] = b"; ".join(filter(None, (given, cookies)))

    def process_response(self, request: Request, response: Response) -> Request | Response:
        meta = request.meta
        trail: Trail | None = meta.get("trail")
        if not trail and (response.status not in REDIRECTS or _is_wanted_as_it_is(request, response)):
            return response
        trail, follow = trail or Trail(request, response), meta.get("follow", bool)
        if request.url == trail.first.url:
            trail.answer = response
        onward = replies.location(response) if response.status in REDIRECTS else None
        if onward:
            trail.jar.extract_cookies(response, request)
            asking = (onward, trail.cookies_for(onward))
            if follow(onward) if follow else asking not in trail.asked and trail.may_come_back(response, onward):
                trail.asked.add(asking)
                trail.hops += 1
                if trail.hops <= MAX_REDIRECTS:
                    return trail.next_request(request, response.status, onward)
                if follow:
                    raise FetchError(Failure.TOO_MANY_REDIRECTS(most=MAX_REDIRECTS))
        is_cut_short = response.status in replies.PASSING_STATUSES and trail.shows_way_back(request.url)
        return response if follow or is_cut_short else trail.answer

    def process_exception(self, request: Request, exception: Exception) -> Response | None:
        """A redirect stands although its target is broken, unless that was to send us back."""
        trail: Trail | None = request.meta.get("trail")
        if trail and not request.meta.get("follow", bool) and isinstance(exception, FetchError):
            is_on_the_way = request.url == trail.first.url or trail.shows_way_back(request.url)
            if not is_on_the_way:
                request.meta.update(trail=None, dont_redirect=True, dont_retry=True)
                return trail.answer
        return None


def _is_wanted_as_it_is(request: Request, response: Response) -> bool:
    meta = request.meta
    is_named = response.status in meta.get("handle_httpstatus_list", ())
    return bool(meta.get("dont_redirect") or meta.get("handle_httpstatus_all") or is_named)
