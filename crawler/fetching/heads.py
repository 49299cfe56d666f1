"""Put a reply's status line and headers in order before aiohttp's parser, which refuses slips that browsers pass.

aiohttp has no public way to do so. This is our one use of its private parts, and why its version has an upper bound.
"""

import asyncio
import re
from functools import partial
from typing import Any

from aiohttp import TCPConnector
from aiohttp.abc import AbstractResolver
from aiohttp.client_proto import ResponseHandler

MAX_HEAD_BYTES = 256 * 1024  # As in Chromium.

_STATUS_AT = len("HTTP/1.1 ")
_END = re.compile(rb"\n\r?\n")
_NAME = rb"[\w!#$%&'*+.^`|~-]++"
_FRAMING = rb"(?i:content-length|transfer-encoding):"
_PLAIN_FIELDS = rb"(?:(?!%s)%s:[\t -~]*+\r\n)*+" % (_FRAMING, _NAME)
_IN_ORDER = re.compile(
    rb"HTTP/1\.[01] [2-5]\d\d [ -~]*+\r\n%s(?:(?i:content-length: \d{1,18}+|transfer-encoding: chunked)\r\n%s)?\r\n"
    % (_PLAIN_FIELDS, _PLAIN_FIELDS)
)
_LENGTH = re.compile(rb"\ncontent-length: (\d{1,18})\r", re.I)
_STATUS = re.compile(rb"\s*(HTTP/1\.[01]) +(\d{3})", re.I)
_FIELD = re.compile(rb"^(%s)[ \t]*:(.*(?:\n[ \t].*)*)" % _NAME, re.M)
_CONTROLS = re.compile(rb"[\x00-\x08\n-\x1f\x7f]")


def tidy(head: bytes) -> bytes:
    """Lines that are no header go, and the body's length is stated once. Two different lengths stay an error."""
    status = _STATUS.match(head)
    if not status:
        return head
    fields = [(name, _CONTROLS.sub(b" ", value).strip()) for name, value in _FIELD.findall(head)]
    lengths, codings = (
        {each.strip().lower() for name, value in fields if name.lower() == wanted for each in value.split(b",")}
        for wanted in (b"content-length", b"transfer-encoding")
    )
    fields = [field for field in fields if not re.fullmatch(_FRAMING, field[0] + b":")]
    if b"chunked" in codings:
        fields.append((b"Transfer-Encoding", b"chunked"))
    else:
        fields += [(b"Content-Length", length) for length in lengths if length.isdigit()]
    return b"\r\n".join([b"%s %s " % (status[1].upper(), status[2]), *map(b": ".join, fields), b"", b""])


class _TidyingProtocol(ResponseHandler):
    _head: bytes | None = None  # What has come of a head that is awaited.
    _left: int | None = None  # Bytes of the reply, if it states its length.

    def set_response_params(self, **params: Any) -> None:
        super().set_response_params(**params)
        self._head, self._left = b"", None

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            data = self._with_head_in_order(self._head + data)
        if self._left is not None:
            if len(data) > self._left:  # Such as a comment that a cache plugin adds to the page.
                data = data[: self._left]
                self.force_close()
            self._left -= len(data)
        super().data_received(data)

    def _with_head_in_order(self, data: bytes) -> bytes:
        """Nothing until the head is whole."""
        if in_order := _IN_ORDER.match(data):
            self._begin_body(in_order[0])
            return data
        data = data.lstrip(b"\r\n")
        while end := _END.search(data):
            head, data = tidy(data[: end.end()]), data[end.end() :]
            if not head.startswith(b"1", _STATUS_AT):  # Such as 103 Early Hints, which another head follows.
                self._begin_body(head)
                return head + data
        self._head = data if len(data) <= MAX_HEAD_BYTES else None
        return data if self._head is None else b""

    def _begin_body(self, head: bytes) -> None:
        self._head = None
        if head.startswith((b"204", b"304"), _STATUS_AT):
            self._left = len(head)
        elif length := _LENGTH.search(head):
            self._left = len(head) + int(length[1])


class TidyingConnector(TCPConnector):
    def __init__(self, resolver: AbstractResolver) -> None:
        super().__init__(limit=0, resolver=resolver)
        protocol: type[ResponseHandler] = _TidyingProtocol
        self._factory = partial(protocol, loop=asyncio.get_running_loop())
