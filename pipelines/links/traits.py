"""What a page shows, as digests, by which to tell whether other pages have shown it all."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from indexwhen.pipelines.items import Traits
from indexwhen.pipelines.links.families import parts_of, stem_of
from indexwhen.pipelines.reading.page import Reading

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE = 12  # Words. A shorter block may be put together from dates or filters, so only its words can be new.


def digests(salt: str, texts: Iterable[str]) -> tuple[int, ...]:
    hashes = (blake2b(f"{salt} {text}".encode(errors="replace"), digest_size=7) for text in texts)
    return tuple({int.from_bytes(each.digest()) for each in hashes})


def traits_of(reading: Reading) -> Traits:
    texts = {reading.title, *(block.text or block.key for block in reading.content)}
    said = set[str]()
    for text in texts:
        words = _WORD.findall(text.lower())
        said.update([" ".join(words)] if len(words) >= _SENTENCE else words)
    url, path = reading.url, reading.url.partition("?")[0]
    _, query = parts_of(url)
    has_views = query or any(link.startswith(f"{path}?") for link in reading.links.pages)
    shown = digests(path, texts) if has_views else ()
    # The numbered pages of a list come before its sort orders, whichever are read first.
    own = digests(stem_of(url), texts) if query and all(value.isdecimal() for value in query.values()) else shown
    return Traits(digests("", said), own, shown, digests("page", [reading.fingerprint or ""]))
