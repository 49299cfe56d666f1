"""The `pdf` extra."""

from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from tests.rig import Reply


def pdf(text, built):
    writer = PdfWriter()
    page = writer.add_blank_page(300, 200)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(name): NameObject(value) for name, value in font.items()})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    stream = ContentStream(None, writer)
    stream.set_data(f"BT /F 12 Tf 20 100 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    writer.add_metadata({"/CreationDate": f"D:2026010{built}120000Z"})
    writer.write(file := BytesIO())
    return Reply(file.getvalue(), headers={"Content-Type": "application/pdf"})


def publish(rig, built, *texts):
    rig.pages |= {f"/{number}.pdf": pdf(text, built) for number, text in enumerate(texts)}


def test_regenerating_sends_nothing_and_an_edit_is_sent(rig):
    publish(rig, 1, "Open on Mondays", "Bring boots")
    rig.run()
    publish(rig, 2, "Open on Mondays", "Bring boots")
    assert rig.run().sent == []
    publish(rig, 3, "Open on Fridays", "Bring boots")
    result = rig.run()
    assert result.sent == ["/0.pdf"]
    assert '"Mondays" became "Fridays"' in result.out


def test_a_damaged_or_textless_file_is_compared_by_its_bytes(rig):
    rig.pages |= {"/cut.pdf": b"%PDF-1.4 cut off", "/scan.pdf": pdf("", 1)}
    rig.run()
    assert rig.run().sent == []
    rig.pages |= {"/cut.pdf": b"%PDF-1.4 cut short", "/scan.pdf": pdf("", 2)}
    assert rig.run().sent == ["/cut.pdf", "/scan.pdf"]


def test_installing_the_extra_sends_no_wave(rig):
    (rig.folder / "sitecustomize.py").write_text("import sys\nsys.modules['pypdf'] = None\n")
    without = {"PYTHONPATH": str(rig.folder)}
    publish(rig, 1, "Open on Mondays", "Bring boots")
    rig.run(env=without)
    publish(rig, 2, "Open on Mondays", "Bring boots")
    result = rig.run(env=without)
    assert (result.sent, "`pdf` extra" in result.err) == (["/0.pdf", "/1.pdf"], True)
    publish(rig, 3, "Open on Mondays", "Bring a hat")
    assert rig.run().sent == ["/1.pdf"]
