"""A PDF's text, with the `pdf` extra."""

import logging
from html import escape
from importlib.util import find_spec
from io import BytesIO

from indexwhen.pipelines.reading.source import describe_file

MAX_PAGES = 1000  # Reading more would take minutes.


def pdf_as_html(body: bytes) -> bytes:
    """A paragraph for each line. A PDF whose text cannot be had is compared by its bytes, like any other file."""
    lines = _lines(body) if find_spec("pypdf") else []
    html = "".join(f"<p>{escape(line)}</p>" for line in lines if line.strip())
    return f"<main>{html}</main>".encode(errors="replace") if html else describe_file(body)


def _lines(body: bytes) -> list[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports each slip that it mends.
    try:
        pages = PdfReader(BytesIO(body)).pages
        return [line for page in pages for line in page.extract_text().splitlines()] if len(pages) <= MAX_PAGES else []
    except Exception:  # A damaged or locked file can make pypdf raise nearly anything.
        return []
