"""Pages that answer 200 and are not the page: bot walls, maintenance notices, soft 404s and empty shells."""

import re

from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.page import NOTHING_TO_READ, Reading
from indexwhen.pipelines.verdict.profile import digest

_LIKE_WORDS = 100
_ASCII = re.compile(r"[!-~]+")
_NOTICE = 600  # Characters. A longer page is about walls, and is not one.
_WALL = re.compile(
    r"checking (?:your browser|if the site)|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human"
    r"|(?:you're|you are) not a (?:ro)?bot|enable javascript and cookies|detected unusual traffic|error establishing a database"
    # It must be the site that is away: "the pool is under maintenance" is a real edit.
    r"|(?:^\W*|\b(?:(?:web)?site|page|server|system|we)\b[\w' ]{0,24}?)(?:(?:briefly|currently|temporarily) )?"
    r"(?:be (?:right )?back (?:soon|shortly)|(?:down for|under|undergoing|unavailable for) (?:\w+ )?maintenance)",
    re.I | re.M,
)
# A real page could be about these, so they count only on a page without the site's links, and not inside a sentence.
_BARE_WALL = re.compile(
    r"just a moment|are you a robot|attention required|security check|access denied|request (?:was )?(?:blocked|unsucc)"
    r"|unusual traffic|too many requests|maintenance mode|^maintenance$|be right back|service (?:temporarily )?unavailable"
    r"|bad gateway|internal server error|wartungsarbeiten|wartungsmodus|en maintenance|en mantenimiento|em manutenção"
    r"|in manutenzione|технические работы|维护中|系统维护|メンテナンス中|점검 중",
    re.I,
)
_HEADLINE = 48  # Characters.
_VARIES = re.compile(r"[\d/]").search
_NOT_FOUND = re.compile(
    r"(?:(?:error )?404\W*)?(?:(?:oops|sorry)\W+)?(?:(?:page|file) )?not found\W*(?:404\W*)?|(?:error )?404(?: error)?"
    r"|(?:404\W*)?(?:seite nicht gefunden|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina non trovata"
    r"|страница не найдена|页面不存在|页面未找到|ページが見つかりません(?:でした)?)\W*",
    re.I,
)
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:loading|please wait|one moment|wird geladen|lädt|laden|chargement(?: en cours)?|cargando|carregando"
    r"|caricamento|загрузка|加载中|正在加载|載入中|読み込み中|로딩 ?중)\W*)+|\W*loading(?: \w+){1,3} ?(?:…|\.\.\.)\W*"
    r"|.{0,80}(?:(?:enable|turn on|activate|requires?|needs?|without) javascript"
    r"|javascript (?:is (?:required|disabled|not enabled)|must be|enabled|aktivieren)).{0,120}",
    re.I,
)
_SCRIPT = re.compile(rb"<script(?![^<>]{0,200}ld\+json)", re.I)
_EMPTY_MOUNT = re.compile(
    rb"""\bid=["']?(?:app|root|__next|__nuxt|___gatsby|q-app)\b["']?(?: [^<>]{0,200})?>\s*</|<app-root"""
)


def _is_short(reading: Reading) -> bool:
    text = reading.content.text
    if len(text) > _NOTICE and len(squeeze(text[: 2 * _NOTICE])) > 1.1 * _NOTICE:  # Spares most pages a walk.
        return False
    return len(reading.blocks) <= 40 and sum(len(block.text) for block in reading.blocks) <= _NOTICE


def reads_like_wall(reading: Reading, source: bytes) -> bool:
    """By its title or its opening words."""
    if not _is_short(reading):
        return False
    lines = [reading.title, *(" ".join(block.text.split())[:200] for block in reading.blocks[:2])]
    if _WALL.search("\n".join(lines).replace("’", "'")):
        return True
    is_said = any(_BARE_WALL.search(line) if len(line) <= _HEADLINE else _BARE_WALL.match(line) for line in lines)
    return is_said and source.count(b"<a ") < 3


def reads_like_404(reading: Reading) -> bool:
    if not _is_short(reading):
        return False
    headings = [re.split(r" [|·—–-] ", reading.title)[0], *(block.text for block in reading.blocks[:1])]
    return any(_NOT_FOUND.fullmatch(" ".join(heading.split())) for heading in headings)


def reads_like_shell(reading: Reading, source: bytes) -> bool:
    """Whether a page with scripts shows nothing but a heading, a link or two and a promise of more."""
    if not _is_short(reading) or reading.refresh or not _SCRIPT.search(source) or reads_like_wall(reading, source):
        return False
    if not reading.blocks:
        # Where a content selector finds nothing, the page may still be all there.
        return reading.problem == NOTHING_TO_READ or bool(reading.unmatched and _EMPTY_MOUNT.search(source))
    rest = [block for block in reading.blocks if not _is_placeholder(block)]
    if len(rest) > 3 or not all(map(_is_frame, rest)):
        return False
    return len(rest) < len(reading.blocks) or bool(_EMPTY_MOUNT.search(source))


def _is_placeholder(block: Block) -> bool:
    text = block.text or " ".join(ref.removeprefix("alt ") for ref in block.refs if ref.startswith("alt "))
    return bool(_PLACEHOLDER.fullmatch(" ".join(text.split())))


def _is_frame(block: Block) -> bool:
    return block.linked >= len(block.text) or (block.element is not None and block.element.tag == "h1")


def likeness(reading: Reading) -> int:
    """Equal for pages that say the same but for reference numbers and the address that was asked for."""
    words = reading.content.text[:5000].split(maxsplit=_LIKE_WORDS)[:_LIKE_WORDS]
    # In a script without spaces, a word is a whole sentence, and only its ASCII can be a reference.
    kept = [word if word.isalpha() or not _VARIES(word) else _ASCII.sub("", word) for word in words]
    return digest(reading.title, squeeze("".join(kept)[:600]))
