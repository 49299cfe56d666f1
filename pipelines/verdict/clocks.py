"""Text that moves by itself: dates, relative times, counters, build stamps and the output of executed examples."""

import re
from datetime import date, timedelta

_WORD = r"[^\W\d_]{2,12}\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?:19|20)\d\d"
_WEEKDAY = r"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? |\b[^\W\d_]{2,12}(?:-feira)?, (?=\d))?"
_DATE = (
    rf"(?<!\d){_YEAR} ?[-/.年년] ?[01]?\d ?[-/.月월] ?[0-3]?\d(?!\d) ?[日일]?"
    rf"|(?<![\d.])[0-3]?\d[-/.] ?[0-3]?\d[-/.] ?{_YEAR}(?!\d)|(?<![\d/])[0-3]?\d/[0-3]?\d/\d\d(?![\d/])"
    rf"|(?<!\d){_DAY}\.?[ -](?:de |of )?{_WORD},?[ -](?:de )?{_YEAR}(?!\d)"
    rf"|\b{_WORD} {{1,2}}{_DAY},? (?:\d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?)?{_YEAR}(?!\d)"
)
_ZONE = r"(?: ?[AP]\.?M\b\.?)?(?: ?(?:Z\b|UTC|GMT|[A-Z]{1,3}T\b))?(?: ?[+-]\d\d:?\d\d)?"
_UNIX_TIME = r"\b1[7-9]\d{8}(?:\d{3})?\b"
CLOCK = re.compile(rf"(?<!\d)[0-2]?\d:[0-5]\d:[0-5]\d(?:[.,]\d{{1,9}})?{_ZONE}|{_UNIX_TIME}")
DATE = re.compile(
    rf"{_WEEKDAY}(?P<day>{_DATE})(?:(?:T|,? (?:\w{{1,3}} )?)?[0-2]?\d:\d\d(?::\d\d[.\d]{{0,10}})?{_ZONE})?"
)
HASH = re.compile(r"\b(?=[\da-f]*\d)(?=\d*[a-f])[\da-f]{6,64}\b")
VERSION = re.compile(r"(?<![\d.])\d{1,4}(?:\.\d{1,5}){2,3}|(?i:\bv|version:? )\d{1,4}\.\d{1,4}")
NUMBER = re.compile(r"\d[\d.,]{0,20}(?<![.,])(?: ?[kKM万]\b)?")
COPYRIGHT_YEAR = re.compile(rf"(?:©|\(c\)|copyright)\D{{0,40}}{_YEAR}(?: ?[-–] ?{_YEAR})?", re.I)

_MONTHS = re.compile(
    r"(jan|ene|gen|янв|sty)|(f[eé]b|f[eé]v|фев|lut)|(m[aä]r|maa|мар)|(a[pbv]r|апр|kwi)|(ma[yijg]|mei|ма[йя])"
    r"|(jun|juin|giu|июн|cze)|(jul|juil|lug|июл|lip)|(aug|ago|ao[uû]|авг|sie)|(se[pt]|сен|wrz)"
    r"|(o[cktu]t|окт|paź)|(nov|ноя|lis)|(d[eéi][cz]|des|дек|gru)",
    re.I,
)

_SPAN = r"(?:\d{1,4} ?|(?:an?|one|a few|eine[mr]?|una?|une|uma?|een) )[^\W\d_]{1,12}\.?"
RELATIVE_TIME = re.compile(
    rf"(?:(?:about|over|almost|less than) )?{_SPAN}(?:,? {_SPAN})? "
    r"(?:ago|fa|geleden|sedan|siden|temu|назад|тому|önce|atrás|sitten|trước|yang lalu)\b"
    rf"|\b(?:vor|il y a|hace|há|před|acum|منذ) {_SPAN}"
    r"|\d{1,4} ?(?:秒|分钟|分鐘|分|小时|小時|時間|天|日|周|週間?|个月|個月|[かヶ]月|年|초|분|시간|일|주|개월|년) ?[前전]"
    r"|\b(?:just now|moments ago|yesterday|last (?:week|month|year)|gerade eben|gestern|à l'instant|ayer|ontem)\b"
    r"|только что|вчера|刚刚|昨天|たった今|昨日|방금|어제",
    re.I,
)
_COUNTED = (
    r"(?:page ?)?views?\b|likes?\b|reads?\b|shares\b|claps\b|(?:up)?votes?\b|visit(?:s|ors?)\b|hits\b|comments?\b"
    r"|min(?:ute)?s? read\b|downloads\b|followers\b|viewed\b|online\b|people (?:are )?(?:view|look|watch)|aufrufe?|mal gelesen|kommentare?"
    r"|besucher|vues?\b|lectures\b|commentaires?|visitas|vistas|comentarios|visualiza\w+|visualizzazioni|weergaven"
    r"|wyświetle\w+|просмотр\w*|лайк\w*|комментари\w+|次?(?:阅读|浏览|瀏覽|閱讀|访问)[量数次]{0,2}|点赞|评论|閲覧数?|いいね|조회수?|[👍👁❤]"
)
COUNTER = re.compile(rf"{NUMBER.pattern} ?(?:{_COUNTED})|(?<!\w)(?:{_COUNTED}) ?[:：(]? ?{NUMBER.pattern}", re.I)
COUNTER_NAME = re.compile(r"(?<![a-z])(?:(?:page)?views|view.?count\w*|likes?|hits|(?:up)?votes|claps|visits)\b", re.I)

BUILD_LABEL = re.compile(
    r"\bbuil[dt]|generated|rendered|deployed|\bcommit|compiled|generiert|généré|generado|gerado|сборк|构建|生成|ビルド|빌드",
    re.I,
)
UPDATE_LABEL = re.compile(
    r"updated?|modified|last.?(?:mod|edit|change)|revis(?:ed|ion)|aktualisier|geändert|stand:|à jour|modifi|actualiz|atualiz"
    r"|aggiorna|bijgewerkt|uppdaterad|aktualiz|güncellen|обновлен|оновлен|изменен|更新|修改|编辑于|수정|업데이트",
    re.I,
)

_MACHINE_VALUE = re.compile(
    r"(?:/private)?/(?:tmp|var/folders)/[^\s\"']*(?:Rtmp|tmp|file|ipykernel_)\w{4,}[^\s\"']*|\\Temp\\[^\s\"']+"
    r"|\b\d{8}T\d{6}Z|\b0x[\da-f]{9,16}\b|(?:at|environment:|bytecode:|pointer:) 0x[\da-f]+",
    re.I,
)
_OUTPUT_LINE = re.compile(r"^[ \t]*(?:#>|## |CPU times:|Wall time:).*$", re.M)


def without_dates(text: str) -> str:
    return CLOCK.sub("\2", DATE.sub("\2", text)) if NUMBER.search(text) else text


def dates_in(text: str) -> list[str]:
    return [found["day"].strip() for found in DATE.finditer(text)]


def days_meant(written: str) -> list[date]:
    """Each day that a date found by `dates_in` could mean: 3/4/2026 has two, an unknown month's name all twelve."""
    numbers = [int(each) for each in re.findall(r"\d+", CLOCK.sub("", written))]
    if len(numbers) == 2:
        name = _MONTHS.search(written)
        options = [(numbers[1], month, numbers[0]) for month in ([name.lastindex or 1] if name else range(1, 13))]
    elif numbers[0] > 31:
        options = [(numbers[0], numbers[1], numbers[2])]
    else:
        year = numbers[2] if numbers[2] > 99 else 2000 + numbers[2]
        options = [(year, numbers[1], numbers[0]), (year, numbers[0], numbers[1])]
    days = []
    for option in options:
        try:
            days.append(date(*option))
        except ValueError:
            continue
    return days


def is_about(written: str, today: date) -> bool:
    days = days_meant(written)
    return len(days) <= 2 and any(abs(day - today) <= timedelta(days=1) for day in days)


def lies_ahead(written: str, today: date) -> bool:
    return all(day > today + timedelta(days=1) for day in days_meant(written))


def without_output(listing: str) -> str:
    """A code listing less what differs each time that it is run: paths, addresses, and figures in its output."""
    plain = _MACHINE_VALUE.sub("\2", listing)
    return _OUTPUT_LINE.sub(
        lambda line: re.sub(r"[\s-]{0,20}(?:\b\w*\d[\w.:]*|\x02)[\s\x02]*", "\2", without_dates(line[0])), plain
    )
