"""Pages that answer 200 and are not the page: bot walls, maintenance notices and soft 404s."""

import re

from pipelines.reading.blocks import squeeze
from pipelines.reading.page import Reading
from pipelines.verdict.profile import digest

_NOTICE = 600  # Characters. A longer page is about walls, and is not one.
_WALL = re.compile(
    r"checking (?:your browser|if the site)|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human"
    r"|(?:you're|you are) not a (?:ro)?bot|enable javascript and cookies|be (?:right )?back (?:soon|shortly)"
    r"|(?:down for|under|undergoing|unavailable for) (?:\w+ )?maintenance|error establishing a database",
    re.I,
)
# A real page could be about these, so they count only on a page without the site's links.
_BARE_WALL = re.compile(
    r"just a moment|are you a robot|attention required|security check|access denied|request (?:was )?(?:blocked|unsucc)"
    r"|unusual traffic|too many requests|maintenance mode|^maintenance$|be right back|service (?:temporarily )?unavailable"
    r"|bad gateway|internal server error|wartungsarbeiten|wartungsmodus|en maintenance|en mantenimiento|em manutenção"
    r"|in manutenzione|технические работы|维护中|系统维护|メンテナンス中|점검 중",
    re.I | re.M,
)
_NOT_FOUND = re.compile(
    r"(?:(?:error )?404\W*)?(?:(?:oops|sorry)\W+)?(?:(?:page|file) )?not found\W*(?:404\W*)?|(?:error )?404(?: error)?"
    r"|(?:404\W*)?(?:seite nicht gefunden|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina non trovata"
    r"|страница не найдена|页面不存在|页面未找到|ページが見つかりません(?:でした)?)\W*",
    re.I,
)


def _is_short(reading: Reading) -> bool:
    return len(reading.blocks) <= 40 and sum(len(block.text) for block in reading.blocks) <= _NOTICE


def reads_like_wall(reading: Reading, source: bytes) -> bool:
    """By its title or its opening words."""
    if not _is_short(reading):
        return False
    lines = [reading.title, *(" ".join(block.text.split())[:200] for block in reading.blocks[:2])]
    opening = "\n".join(lines).replace("’", "'")
    return bool(_WALL.search(opening) or (_BARE_WALL.search(opening) and source.count(b"<a ") < 3))


def reads_like_404(reading: Reading) -> bool:
    if not _is_short(reading):
        return False
    headings = [re.split(r" [|·—–-] ", reading.title)[0], *(block.text for block in reading.blocks[:1])]
    return any(_NOT_FOUND.fullmatch(" ".join(heading.split())) for heading in headings)


def likeness(reading: Reading) -> int:
    """Equal for pages that say the same but for reference numbers and the address that was asked for."""
    text = " ".join(block.text[:2000] for block in reading.blocks[:12])
    return digest(reading.title, squeeze(" ".join(word for word in text.split() if not re.search(r"[\d/]", word))))
