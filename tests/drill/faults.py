"""What can go wrong, by name."""

from tests.rig import Reply, page

MOMENTS = ("start", "crawl", "second look", "verdict", "key file", "before the reply", "after the reply")


def cut_off(body):
    """The connection closes half-way through the promised bytes."""
    return Reply(iter([body.encode()[: len(body) // 2]]), headers={"Content-Length": len(body.encode())})


# Each takes the right body, and gives what the origin answers in its place.
PAGE_FAULTS = {
    "500": lambda _: Reply("<h1>Oops</h1>", 500),
    "503": lambda _: Reply("<h1>Back soon</h1>", 503),
    "429": lambda _: Reply("", 429, {"Retry-After": 0}),
    "403": lambda _: Reply("<h1>Forbidden</h1>", 403),
    "cut off": cut_off,
    "empty": lambda _: Reply(""),
    "bot wall": lambda _: Reply('<meta name="robots" content="noindex"><p>Checking your browser. Ref 123</p>'),
}
SITEMAP_FAULTS = {
    "504": lambda _: Reply("", 504),
    "404": lambda _: Reply("", 404),
    "blank": lambda _: Reply("\n"),
    "half written": lambda body: Reply(body[: len(body) // 2]),
    "cut off": cut_off,
}
ACCIDENTS = {
    "noindex": lambda body: Reply(body.replace("</head>", '<meta name="robots" content="noindex"></head>')),
    "noindex header": lambda body: Reply(body, headers={"X-Robots-Tag": "noindex"}),
    "404": lambda _: Reply("<h1>Nothing here</h1>", 404),
    "500": lambda _: Reply("<h1>Oops</h1>", 500),
    "redirect": lambda _: Reply("", 301, {"Location": "https://staging.example/"}),
    "canonical": lambda body: Reply(body.replace("</head>", '<link rel="canonical" href="//staging.example/"></head>')),
    "notice": lambda _: Reply(page("Palaamme pian.", "Huoltokatko")),
    "robots.txt": Reply,
}
ENDPOINT_FAULTS = {
    "500": lambda: Reply("", 500),
    "429": lambda: Reply("", 429, {"Retry-After": 0}),
    "403": lambda: Reply('{"errorCode": "SiteVerificationNotCompleted"}', 403),
    "422": lambda: Reply("", 422),
    "cut off": lambda: Reply(iter([b"<"]), 502, {"Content-Length": 99}),
}
BUILD_ACCIDENTS = ("noindex", "404", "canonical")  # Those that a folder of files can hold.
REMOVALS = ("noindex", "noindex header", "404", "redirect", "canonical")  # Those that are as good as deleting a page.
