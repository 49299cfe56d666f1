"""Take log lines out of what a container, a spreadsheet or `grep` has put around them."""

import json
import re
from contextlib import suppress

_ESCAPED = re.compile(r'"((?:[^"\\]++|""|\\.)*+)"[,;]*')
_MERELY_QUOTED = re.compile(r""""([^"]* \[.*)"|'(.*)'""")
_FILE_NAME = re.compile(r"[^\s:]*log[^\s:]*:(?=[^\s\d]|\d+[.:])")
_MESSAGES = ("log", "MESSAGE", "message", "textPayload", "line")


def inner_lines(line: str) -> list[str]:
    """Empty if there is nothing around it."""
    line = line.strip()
    if line.startswith(("{", "[{")):
        with suppress(ValueError, RecursionError):
            return _in_json(json.loads(line))
    elif found := _ESCAPED.fullmatch(line):
        return [re.sub(r'"(")|\\(["\\])', r"\1\2", found[1])]
    elif found := _MERELY_QUOTED.fullmatch(line):
        return [found[1] or found[2] or ""]
    elif found := _FILE_NAME.match(line):
        return [line[found.end() :]]
    return []


def _in_json(value: object) -> list[str]:
    if isinstance(value, dict):
        if message := next((value[key] for key in _MESSAGES if isinstance(value.get(key), str)), ""):
            return [message.rstrip("\r\n")]
        value = value.get("records")
    return [json.dumps(each) for each in value if isinstance(each, dict)] if isinstance(value, list) else []
