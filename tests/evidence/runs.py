"""Run the verdict over one deploy after another."""

from tests.sites import document, prose


def amid(n, extra):
    """A page with `extra` between its own paragraphs."""
    text = f"<h1>Pot {n}</h1>{prose(n, 2)}{extra}{prose(f'more {n}', 2)}"
    return document(f"Pot {n}", f"<nav><a href='/'>Home</a></nav><main>{text}</main><footer>The yard</footer>")


def sent_after(site, pages):
    """Deploy pages /p0, /p1 and so on, and give the numbers of those that are sent."""
    return sorted(int(path[2:]) for path in site.run({f"/p{n}": page for n, page in enumerate(pages)}))
