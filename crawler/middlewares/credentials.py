"""The `auth` and `header` settings, for the site's own host alone. Each hop of a redirect is judged anew."""

from base64 import b64encode
from functools import cached_property

from scrapy import Request

from indexwhen.config.loading import load_sites
from indexwhen.config.options import Config
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.pipelines.values.site import Site, host_of


class Credentials:
    def __init__(self, site: Site, headers: dict[str, str]) -> None:
        self.headers = headers
        self._origins = (f"{site.origin}/", f"https://{host_of(site.url)}/")

    @classmethod
    def of(cls, config: Config) -> "Credentials":
        headers = {name.title(): value for name, value in config.header}
        if config.auth:
            headers["Authorization"] = f"Basic {b64encode(config.auth.encode()).decode()}"
        return cls(config.site, headers)

    def are_for(self, url: str) -> bool:
        return f"{url}/".startswith(self._origins)


class CredentialsMiddleware:
    def process_request(self, request: Request) -> None:
        for name in request.meta.pop("credentials_added", ()):  # A request that replaces another copies its headers.
            request.headers.pop(name, None)
        credentials = request.meta.get("credentials") or self._configured_for(request.url)
        if credentials and credentials.headers and credentials.are_for(request.url):
            added = dict(credentials.headers)
            if "Authorization" in request.headers:  # A script's own token for its own API stands.
                added.pop("Authorization", None)
            request.headers.update(added)
            request.meta["credentials_added"] = tuple(added)

    def _configured_for(self, url: str) -> Credentials | None:
        """For `scrapy fetch` and `scrapy shell`, whose requests are no run's."""
        return next((each for each in self._configured if each.are_for(url)), None)

    @cached_property
    def _configured(self) -> list[Credentials]:
        try:
            return [Credentials.of(config) for config in load_sites({})]
        except IndexwhenError:  # These commands need no configured site.
            return []
