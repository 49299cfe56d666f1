"""A seed shop, built the way generators build: every build changes every page's bytes."""

from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product

PLANTS = ("bean", "beet", "carrot", "kale", "leek", "lettuce", "onion", "pea", "radish", "squash")
KINDS = ("autumn", "dwarf", "early", "giant", "golden", "hardy", "purple", "spring", "sweet", "winter")

_NOINDEX = '<meta name="robots" content="noindex">'
_PAGE = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Seed Shop</title>
<link rel="stylesheet" href="/assets/site.{build}.css"><script>window.buildId = "{build}"</script>{robots}</head>
<body><nav><a href="/">Home</a> <a href="/seeds/">Seeds</a> <a href="/about/">About</a></nav>
<main><article><h1>{title}</h1>{body}</article>
<div class="tip"><h2>Tip of the week</h2><a href="/guides/{tip}/">Read about {tip}</a></div></main>
<footer>Built as {build}</footer></body></html>"""


@dataclass
class Shop:
    builds: int = 0
    prices: dict[str, str] = field(default_factory=dict)
    watering: str = "Water seedlings every morning."
    about: str = "We pack every order by hand."
    harvest: str = "is ready"
    hidden: str | None = None  # The pages whose path starts so are noindex.

    def build(self, origin: str) -> dict[str, bytes]:
        self.builds += 1
        seeds = {f"/seeds/{kind}-{plant}/": f"{kind.title()} {plant}" for kind, plant in product(KINDS, PLANTS)}
        links = "".join(f'<li><a href="{path}">{name}</a></li>' for path, name in seeds.items())
        pages = {
            "/": ("Seeds for small gardens", "<p>One hundred vegetables that grow well in pots.</p>"),
            "/about/": ("About the shop", f"<p>{self.about}</p>"),
            "/seeds/": ("All seeds", f"<ul>{links}</ul>"),
            "/guides/sowing/": ("Sowing", "<p>Sow twice as deep as the seed is wide.</p>"),
            "/guides/watering/": ("Watering", f"<p>{self.watering}</p>"),
        }
        for number, (path, name) in enumerate(seeds.items()):
            text = f"<p>{name} {self.harvest} {40 + number} days after sowing.</p>"
            pages[path] = (name, f'{text}<p class="price">{self.prices.get(path, "$3.50")}</p>')
        build, tip = sha256(str(self.builds).encode()).hexdigest()[:8], "sowing" if self.builds == 1 else "watering"
        files = {}
        for path, (title, body) in pages.items():
            robots = _NOINDEX if self.hidden and path.startswith(self.hidden) else ""
            files[path] = _PAGE.format(title=title, body=body, build=build, tip=tip, robots=robots)
        entries = "".join(f"<url><loc>{origin}{path}</loc></url>" for path in pages)
        files["/sitemap.xml"] = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
        return {path: text.encode() for path, text in files.items()}
