"""Every word that reading and the verdict know. A word says where to look for evidence, and excuses nothing itself."""

import re


def _any(words: str) -> re.Pattern[str]:
    return re.compile(words, re.I)


# Money and stock

_SIGN = r"[$£¥￥¢฿֏؋৳៛﷼\u20a0-\u20c0]"
_CURRENCY = (
    r"(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|RUB|UAH|TRY|ZAR|AED|SAR"
    r"|ILS|KRW|IDR|THB|VND|MYR|SGD|HKD|TWD|PKR|BDT|NGN|KES|EGP|MAD|QAR|KWD|ARS|CLP|COP|PEN|BGN|RSD|ISK|KZT|GEL"
    r"|Rs|Rp|RM|KSh|Tk|Fr|[kK]r|zł|Kč|Ft|lei|din|[lL]ek[ëe]?|TL|руб|грн|лв|дин|[eE]uros?|dollars?|pounds?|yen|pesos?|francs?)"
)
_AMOUNT = r"\d[\d.,'٬]{0,15}(?: \d{3}\b[\d.,]{0,3}){0,3}"
_UNIT = rf"(?:{_SIGN}|{_CURRENCY}\b|[万만]?[円元원]|đ|р\.|ر[يی]ال|درهم|تومان|บาท)"
_PRICE_WORD = r"(?i:\b(?:price|costs?|preis|prix|precio|preço|prezzo|prijs|pris|cena|цена|fiyat)\b|价格|價格|価格|가격)"
PRICE = re.compile(
    rf"(?:{_SIGN}|\b{_CURRENCY}\.?|\bS/|\bR(?= )) ?{_AMOUNT}|{_AMOUNT}(?:-? ?{_UNIT}|(?<=,)-|p(?= per))"
    rf"|{_PRICE_WORD}[\s:：=–-]{{0,3}}(?>{_AMOUNT})(?! ?{_UNIT})"
)
RATE = _any(r"\d[\d.,]{0,6} ?(?:[%％٪‰]|p(?:er ?|ro|our |or )[czs]i?ent|процент)|%\d[\d.,]{0,6}")
# The heading of a cell that holds a bare amount.
MONEY_LABEL = re.compile(
    rf"{_PRICE_WORD}|{_SIGN}|\b{_CURRENCY}\b|[%％]|(?i:\b(?:rates?|fees?|apr|zins\w*|taux|tasa)\b)"
)
_GONE = (
    r"out.?of.?stock|sold.?out|unavailable|back.?order|pre.?order|discontinued|cancell?ed|postponed|fully booked|wait.?list"
    r"|\b(?:not?|nicht|non|não|niet|нет|немає)\b.{0,12}(?:stock|availab|lager|lieferbar|verfügbar|vorrätig|dispon|voorraad|на[ля])"
    r"|ausverkauft|vergriffen|abgesagt|épuisé|rupture|annulé|complet\b|agotad|cancelad|esgotad|esaurit|uitverkocht"
    r"|slutsåld|u[td]solgt|wyprzedan|vyprodáno|tükendi|распродан|売り?切|完売|品切|缺货|无货|售罄|售完|품절|نفد"
)
_AT_HAND = (
    r"\bstock\b|availab(?:le|ility)|(?<=\d )(?:\w+ )?(?:left|remaining)\b|lager\b|lieferbar|verfügbar|vorrätig|disponi|disponí"
    r"|existencias|estoque|voorraad|dostępn|magazyn|skladem|stokta|наличии|наявності|在庫|库存|庫存|有货|재고|متوفر"
)
SOLD_OUT = _any(_GONE)
STOCK = _any(rf"{_GONE}|{_AT_HAND}|add to (?:cart|basket|bag)")
BUY = _any(r"\bbuy\b|kaufen|compra|acheter|купи|carr(?:it|inh|ell)o|panier|warenkorb|winkelwagen|корзин|カート|购物车")
STOCK_COUNT = _any(rf"\d+ ?(?:\w+\.? ){{0,2}}(?:{_AT_HAND})|(?:{_AT_HAND})\W{{0,3}}\d+")
DURATION = _any(
    r"\b(?:hours?|days?|weeks?|months?|\w*tagen?|wochen?|jours?|sema\w+|d[ií]as?|giorni|dagen|dni|дн|недел)|[日週周天]"
)
PRICE_NAME, STOCK_NAME = _any("price"), _any("stock|availab|inventory|quantities")
OFFERS_KEY = _any(r"offers$|variants?$|variations$|skus$|optionPrices")
OFFER_KEY = _any(r"(?:price|amount|currency|available|availability|in_?stock|sold_?out|for_?sale|purchasable)$")
STOCK_KEY = _any(
    r"(?:stock|(?:stock|inventory)_?(?:quantity|qty|count|level|amount)|availab(?:le|ility)|for_?sale|sold_?out)$"
)

# Names in markup

FURNITURE_NAME = _any(
    r"promo|banner|announce|newsletter|cookie|consent|advert|\bads?\b|sponsor|sidebar|widget|footer|menu\b|navbar|\bnav\b"
)
NEIGHBOURS_NAME = _any(r"related|similar|recommend|up.?sell|cross.?sell|prev|next|pager|older|newer|popular|recent")
NOTICE_NAME = _any(r"alert|warning|danger|deprecat|recall")
FOLDED_NAME = _any(r"\btabs?\b|tabpanel|tab_|accordion|collaps|answer|faq|spoiler|toggle|slide|carousel|until-found")
STATE_NAME = _any(r"active|current|selected|first|last|odd|even|open|is-.*|has-.*")
READER_ONLY = "[class*=sr-only], [class*=visually][class*=hidden], [class*=screen-reader-]"
DISABLED = (  # One test of the class before several is twice as quick.
    "[disabled], [aria-disabled=true], [data-available=false], .out-of-stock,"
    "[class*=able]:is(.disabled, .is-disabled, .unavailable, [class*='--disabled'], [class*='--unavailable']),"
    "[class*=sold]:is(.sold-out, .soldout, [class*='--sold'])"
)
STRUCK = "del, s, strike, .line-through, [style*=line-through]"
TICKED = "[checked], [aria-checked=true], select[disabled] [selected]"
YES_OR_NO = _any(r"(?<![a-z])(?:(check|tick|yes|ok)|cross|x|times|close|no|minus|ban)(?:mark)?(?![a-z])")
LINE_NUMBERS = ("td:is([class$=gutter], .gl, .linenos)", "span[class^=l]:is(.ln, .lnt, .lineno, .linenos)")
COUNTS_UP_TO = ("data-to-value", "data-to", "data-count", "data-number", "data-purecounter-end")
LAZY_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-orig-src", "data-cfsrc", "data-lazy", "data-lazyload"),
    "nitro-lazy-src",
)
BACKDROPS = ("poster", "data-poster", "data-bg", "data-background", "data-background-image", "data-bg-image")
VIDEO_IDS = (
    *("videoid", "video-id", "playback-id", "media-id", "data-videoid", "data-video-id"),
    *("data-youtube", "data-youtube-id", "data-yt-id", "data-vimeo", "data-vimeo-id", "data-plyr-embed-id"),
)
VIDEO_HOLDERS = (
    *("data-src", "data-url", "data-href", "data-embed", "data-embed-url", "data-video", "data-video-url"),
    *("data-video-src", "data-settings", "onclick", "srcdoc"),
)
PLAYER_NAME = _any(r"youtube|vimeo|video|player|yt")

# Addresses

TRACKING = _any(
    r"utm_.*|mc_[ce]id|_ga|_gl|_hs.*|hsa_.*|pk_.*|mtm_.*|(?:g|d|fb|ms|tw|tt|y)cl(?:k?id)|[gw]braid|igshid|mkt_tok|spm"
    r"|ref_src|srsltid|.*nonce|.*csrf.*|_token|(?:phpsess|j?session|oscs|awsaccesskey)id|si|refresh|x-amz-.*|x-goog-.*|signature|expires"
)
SIZE_OR_STAMP = _any(
    r"v|ver|version|t|ts|time.*|_|cb|cache.*|h|hash|build|m|mtime|token|sig|exp(?:ir.*)?|dpl|itok|[\da-f.]{6,}|policy|key-pair-id|s[a-z]?"
    r"|w|width|height|quality|dpr|fit|fm|format|auto|crop|resize|size|ssl|strip|ix.*|_nc_.*|o[eh]|ra?nd.*"
)
PICTURE = _any(r"\.(?:png|jpe?g|gif|svg|webp|avif)$")
DOWNLOAD = _any(r"\.(?:pdf|zip|gz|docx?|xlsx?|csv|epub|exe|dmg|apk|ics|mp[34])(?:[?#]|$)")
VIDEO = re.compile(
    r"""(?:/(?:embed|vi|vi_webp|videos?|shorts)/|/watch\?(?:\S{0,200}&)?v=|youtu\.be/|vimeo\.com/)(?!videoseries)([\w-]{6,})"""
    r"""(?:[?&#"'>]|/?(?: |$)|/\w*(?:default|sd|hq)\w*\.)"""
)
VIDEO_ID = re.compile(r"[\w-]{11}|\d{8,10}")  # YouTube's and Vimeo's.

# Lines that move by themselves

MONTHS = _any(
    r"\b(?:(jan|ene|gen|янв|sty)|(f[eé][bv]|фев|lut)|(m[aä]r|maa|мар)|(a[pbv]r|апр|kwi)|(ma[yijg]|mei|ма[йя])"
    r"|(jun|juin|giu|июн|cze)|(jul|juil|lug|июл|lip)|(aug|ago|ao[uû]|авг|sie)|(se[pt]|сен|wrz)"
    r"|(o[cktu]t|окт|paź)|(nov|ноя|lis)|(d[eéi][cz]|des|дек|gru))"
)
# A day beside one of these is a date, even with no year. They are whole names, or the beginnings of inflected ones.
MONTHS_IN_FULL = (
    r"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mai|maj|mei|okt|dez|mars|mart|ekim|ocak)\b"
    r"|(?:janu|janv|janei|febr|f[eé]v[re]|march|märz|marzo|março|maart|apri|avril|abril|mayo|maio|maggio|mayıs|june|jun[ih]"
    r"|juin|giugno|july|jul[ih]|juillet|luglio|augus|agost|août|se[pt]?tem|septiem|o[ckut]t[ou]b|novem|noviem|d[eéi][cz]i?em"
    r"|desem|enero|gennaio|stycz|luteg|marca|kwiet|maja|czerw|lipca|sierp|wrze|paździer|listop|grud|ledna|února|břez|dubna"
    r"|května|červ|srpna|září|října|prosin|şubat|nisan|haziran|temmuz|ağustos|eylül|kasım|aralık|\w{3,8}kuuta|tháng"
    r"|январ|феврал|март|апрел|ма[йя]\b|июн|июл|август|сентябр|октябр|ноябр|декабр|січн|лют|берез|квітн|травн|червн|липн"
    r"|серпн|вересн|жовтн|листопад|грудн|ιανου|φεβρου|μαρτ|απριλ|μαΐου|ιουν|ιουλ|αυγού|σεπτεμ|οκτωβ|νοεμ|δεκεμ"
    r"|يناير|فبراير|مارس|أبريل|مايو|يونيو|يوليو|أغسطس|سبتمبر|أكتوبر|نوفمبر|ديسمبر)\w{0,7})"
)
_SPAN = r"(?:(?<![\d.,])\d{1,3} ?|\b(?:an?|one|a few|eine[mr]?|una?|une|uma?|een) )[^\W\d_]{1,12}\.?"
RELATIVE_TIME = _any(
    rf"(?:(?:about|over|almost|less than) )?{_SPAN}(?:,? {_SPAN})? (?:ago|her|fa|geleden|sedan|siden|temu|назад|тому|önce|atrás)\b"
    rf"|\b(?:vor|il y a|hace|há|před|منذ) {_SPAN}|\d{{1,3}} ?[^\W\d_a-z]{{1,2}} ?[前전]"
    r"|\b(?:just now|today|yesterday|last (?:week|month|year)|gestern|ayer|ontem)\b|вчера|刚刚|昨[天日]|어제"
)
COUNTED = _any(
    r"\b(?:(?:page ?)?view(?:s|ed|ing|.?count)?|likes?|reads?|shares|claps|(?:up)?votes?|visit(?:s|ors?)|hits|comments?|sold"
    r"|posts|replies|downloads|followers|online|watching|aufrufe?|gelesen|kommentare?|vues?|commentaires?|vis[it]+as|comentarios)\b"
    r"|visualiz|просмотр|комментари|阅读|浏览|瀏覽|閱讀|访问|点赞|评论|閲覧|조회|[👍👁❤]"
)
_UPDATED = (
    r"\b(?:updated?|modifi(?:ed|é|ca\w+)|last.?(?:mod|edit(?:ed)?|changed?)|edited|revis(?:ed|ion)|a[ck]?tuali[sz]\w*"
    r"|geändert|stand(?=:)|à jour|aggiorna\w*|bijgewerkt|güncellen\w*|об?новлен\w*)\b|更新|修改|编辑于|수정|업데이트"
)
UPDATED = _any(_UPDATED)
STAMP = _any(
    rf"{_UPDATED}|\b(?:buil[dt](?!-)|generated|rendered|deployed|commit|compiled|generiert|généré|generado|сборка|copyright)\b"
    r"|构建|生成|©|\(c\)"
)
# The longer words that go with a stamp's or a counter's own.
BESIDE_HINT = _any(
    r"last|page|this|site|post|posted|published|time|times|total|date|with|from|seite|zuletzt|letzte|dernière|mise|jour"
    r"|última|ultimo|последнее|about|over|people|users|seconds|only|left|items?|units?|pieces|noch|stück"
)
LIMIT = _any(r"up|max|min|per|a|we")  # Short words that make a count an author's: "up to 25 downloads".
TOOL = _any(r"\b(?:edit|(?:view|page) source|permalink|share|print|bearbeiten|modifier|editar|править)\b|编辑|編集")
TOOL_ADDRESS = _any(r"action=edit|/edit\b|\bshare\w*\b.*[?&](?:u|url|text)=|/intent\b")
OCCASION = _any(
    r"event|événement|\bwhen\b|start|begin|takes place|\bheld\b|deadline|\bdue\b|expir|valid|termin|schedule|開催"
)
CONTRIBUTORS = _any(r"contribut[eo]u?rs?\b|mitwirkende|colaboradores|贡献者|貢献者|기여자")
MACHINE_VALUE = _any(
    r"(?:/private)?/(?:tmp|var/folders)/[^\s\"']*(?:tmp|file|ipykernel_)\w{4,}[^\s\"']*|\\Temp\\[^\s\"']+"
    r"|\b\d{8}T\d{6}Z|\b0x[\da-f]{6,16}\b"
)
OUTPUT_PROMPTS = ("#>", "## ", "CPU times:", "Wall time:")

# Pages that are not the page

WALL = _any(
    r"(?m)checking (?:your browser|if the site)|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human"
    r"|(?:you're|you are) not a (?:ro)?bot|enable javascript and cookies|detected unusual traffic|error establishing a database"
    # It must be the site that is away: "the pool is under maintenance" is a real edit.
    r"|(?:^\W*|\b(?:(?:web)?site|page|server|system|we)\b[\w' ]{0,24}?)(?:(?:briefly|currently|temporarily) )?"
    r"(?:be (?:right )?back (?:soon|shortly)|(?:down for|under|undergoing|unavailable for) (?:\w+ )?maintenance)"
)
# A real page could be about these, so they count only on a page without the site's links, and not inside a sentence.
BARE_WALL = _any(
    r"just a moment|are you a robot|attention required|security check|access denied|request (?:was )?(?:blocked|unsucc)"
    r"|unusual traffic|too many requests|maintenance mode|^maintenance$|be right back|service (?:temporarily )?unavailable"
    r"|bad gateway|internal server error|wartungsarbeiten|wartungsmodus|en maintenance|en mantenimiento|em manutenção"
    r"|in manutenzione|технические работы|维护中|系统维护|メンテナンス中|점검 중"
)
NOT_FOUND = _any(
    r"(?:(?:error )?404\W*)?(?:(?:oops|sorry)\W+)?(?:(?:page|file) )?not found\W*(?:404\W*)?|(?:error )?404(?: error)?"
    r"|(?:404\W*)?(?:seite nicht gefunden|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina non trovata"
    r"|страница не найдена|页面不存在|页面未找到|ページが見つかりません(?:でした)?)\W*"
)
PLACEHOLDER = _any(
    r"\W*(?:(?:loading|please wait|one moment|wird geladen|lädt|laden|chargement(?: en cours)?|cargando|carregando"
    r"|caricamento|загрузка|加载中|正在加载|載入中|読み込み中|로딩 ?중)\W*)+|\W*loading(?: \w+){1,3} ?(?:…|\.\.\.)\W*"
    r"|.{0,80}(?:(?:enable|turn on|activate|requires?|needs?|without) javascript"
    r"|javascript (?:is (?:required|disabled|not enabled)|must be|enabled|aktivieren)).{0,120}"
)
APP_ROOTS = ":is(#app, #root, #__next, #__nuxt, #___gatsby, #q-app, app-root):not(:has(*))"
