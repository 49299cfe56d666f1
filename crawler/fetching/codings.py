"""Undo a Content-Encoding, within a size. What follows the end of the data is ignored, as browsers do."""

import sys
import zlib
from collections.abc import Callable

import brotli  # type: ignore[import-untyped]

from indexwhen.crawler.fetching.failures import Failure, FetchError, too_large

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPTED = b"gzip, deflate, br, zstd"
GZIP = b"\x1f\x8b"

_PLAIN_GZIP, _GZIP_HEADER = GZIP + b"\x08\0", 10  # Deflated, with no name or comment in its header.
_ZSTD = b"\x28\xb5\x2f\xfd"
_MOST_CODINGS = 3
_NOT_ASKED_FOR = ("compress", "x-compress", "dcb", "dcz")
_STEP = 2**16
_LONGEST_JUNK = 4096


def decode(body: bytes, header: str, most: int) -> bytes:
    """Names that are no coding, such as `UTF-8`, are passed over."""
    names = [name for each in header.lower().split(",") if (name := each.strip()) in (*_DECODERS, *_NOT_ASKED_FOR)]
    if len(names) > _MOST_CODINGS or not _DECODERS.keys() >= set(names):
        raise FetchError(Failure.UNASKED_CODING(coding=", ".join(names)[:40]))
    for name in reversed(names):
        try:
            body = _DECODERS[name](body, most) if body else body
        except (EOFError, zlib.error, brotli.error, zstd.ZstdError):
            raise FetchError(Failure.BROKEN_REPLY(detail=f"its {name} data is damaged")) from None
    return body


def _streams(
    body: bytes, most: int, start: Callable[[], "zlib._Decompress | zstd.ZstdDecompressor"], magic: bytes
) -> bytes:
    """One stream, and each that follows it with the same `magic`."""
    output, position = bytearray(), 0
    while not position or (magic and body.startswith(magic, position)):
        stream = start()
        while not stream.eof:
            if not (step := body[position : position + _STEP]):
                raise EOFError
            output += stream.decompress(step, most + 1 - len(output))
            _check_size(output, most)
            position += len(step) - len(stream.unused_data)
    return bytes(output)


def _check_size(output: bytearray, most: int) -> None:
    if len(output) > most:
        output.clear()  # The error's traceback would keep it until the next collection.
        raise too_large(most)


def _gzip(body: bytes, most: int) -> bytes:
    """Browsers do without the checksum at the end, which hand-made gzip, as of old PHP sites, leaves out."""
    try:
        return _streams(body, most, lambda: zlib.decompressobj(16 + zlib.MAX_WBITS), GZIP)
    except EOFError:
        if not body.startswith(_PLAIN_GZIP) or _PLAIN_GZIP in body[1:]:
            raise
        return _streams(body[_GZIP_HEADER:], most, lambda: zlib.decompressobj(-zlib.MAX_WBITS), b"")


def _deflate(body: bytes, most: int) -> bytes:
    is_wrapped = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0  # Some servers leave zlib's header out.
    return _streams(body, most, lambda: zlib.decompressobj(zlib.MAX_WBITS if is_wrapped else -zlib.MAX_WBITS), b"")


def _zstd(body: bytes, most: int) -> bytes:
    return _streams(body, most, zstd.ZstdDecompressor, _ZSTD)


def _brotli(body: bytes, most: int) -> bytes:
    """Its library fails on what follows the data, and does not say where that begins: so the end is fed slowly."""
    try:
        return _brotli_pieces([body], most)
    except brotli.error:
        return _brotli_pieces([body[:-_LONGEST_JUNK], *(bytes([each]) for each in body[-_LONGEST_JUNK:])], most)


def _brotli_pieces(pieces: list[bytes], most: int) -> bytes:
    stream, output = brotli.Decompressor(), bytearray()
    for piece in pieces:
        output += stream.process(piece, output_buffer_limit=most + 1)
        _check_size(output, most)
        if stream.is_finished():
            return bytes(output)
    raise EOFError


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
