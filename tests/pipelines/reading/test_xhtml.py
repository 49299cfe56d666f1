"""A page that is served as XML is read as XML."""

from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.source import to_source

XML = """<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title>Pots</title>
<script src="/a.js?b=/>" /><style/></head><body><!-- <![CDATA[ --><iframe src="/map"/><div hidden=""/>
<p>Glazed<br/><![CDATA[<jugs> & pots]]></p><textarea/><p>From the kiln.</p></body></html>"""
HTML = """<title>Pots</title><iframe src="/map"></iframe><p>Glazed<br>&lt;jugs> &amp; pots</p><textarea></textarea>
<p>From the kiln.</p>"""


def fingerprint(content_type, text):
    return read("https://example.com/", to_source(content_type, text.encode()), Rules("", ())).fingerprint


def test_it_reads_like_the_same_page_in_html():
    assert fingerprint("application/xhtml+xml", XML) == fingerprint("text/html", HTML) is not None


def test_html_is_left_as_it_is():
    assert to_source("text/html", XML.encode()) == XML.encode()
