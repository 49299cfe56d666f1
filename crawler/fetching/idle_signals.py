"""What only looks like a noindex, a canonical or a redirect. A store of version 0.1.0 has such pages set aside."""

import re

from scrapy.http import Response

from indexwhen.pipelines.outcomes import State

NOINDEX_TAG = re.compile(rb"<meta\s(?=[^<>]*(?:bot|yandex|yeti))(?=[^<>]*(?:noindex|none))[^<>]*+>", re.I)

_NOINDEX = re.compile(rb"noindex|none", re.I)
_BODY = re.compile(rb"</head|<body", re.I)
_CANONICAL_TAG = re.compile(rb"<link\s[^<>]*canonical", re.I)


def still_seems(state: State, response: Response) -> bool:
    """Whether a page that answers 200 shows a sign of `state`: one engine's rule, a tag in its body, or a detour."""
    match state:
        case State.NOINDEX:
            lines = response.headers.getlist("X-Robots-Tag")
            return any(map(_NOINDEX.search, lines)) or bool(NOINDEX_TAG.search(response.body))
        case State.CANONICAL:
            body = _BODY.search(response.body)
            return bool(body and _CANONICAL_TAG.search(response.body, body.end()))
        case State.REDIRECT:
            return bool(response.request and response.request.meta.get("trail"))
    return False
