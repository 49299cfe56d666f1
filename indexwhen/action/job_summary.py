"""The Markdown that a step adds to its job's summary."""

from collections.abc import Mapping
from typing import Any

from indexwhen.cli.output import counted
from indexwhen.pipelines.running.audit_log import printable

_MOST_ROWS, _LONGEST = 200, 500  # A step's summary may hold 1 MB.
_LOOKALIKES = str.maketrans("`|<>", "\u02cb\u2223\u2039\u203a")  # For what could end a span or its cell.


def literal(text: object) -> str:
    """As a code span, in which no markup, link, mention or emoji takes effect."""
    line = printable(" ".join(str(text).split()))
    line = line if len(line) <= _LONGEST else f"{line[:_LONGEST]}…"
    return f"` {line.translate(_LOOKALIKES)} `"


def job_summary(result: Mapping[str, Any], *, is_stamp: bool) -> str:
    changes, count = result.get("changes", []), counted(len(result.get("urls", [])), "URL")
    done = "would be sent" if result.get("preview") and is_stamp else "to send" if is_stamp else "sent"
    lines = [f"### indexwhen: {'stopped' if result['exit_code'] and not changes else f'{count} {done}'}", ""]
    if result.get("preview"):
        lines += ["This is a preview, so no date moves and nothing is sent.", ""]
    for label, name in (("Error", "problems"), ("Warning", "warnings")):
        lines += [f"**{label}:** {literal(message)}\n" for message in result.get(name, [])[:_MOST_ROWS]]
    if held := sum(each["held"] for each in changes):
        cure = "The input `held: approve` dates and sends them, and `held: discard` deploys without that."
        lines += [f"**{counted(held, 'change')} held**, because so many pages changed at once. {cure}", ""]
    if changes:
        states = dict.fromkeys(result.get("sent", ()), "sent") | dict.fromkeys(result.get("not_live", ()), "not live")
        lines += ["| Page | Change | Reason | State |", "|---|---|---|---|"]
        for each in changes[:_MOST_ROWS]:
            state = states.get(each["url"]) or ("held" if each["held"] else done if is_stamp else "not sent now")
            lines.append(f"| {literal(each['url'])} | {each['outcome']} | {literal(each['reason'])} | {state} |")
    if len(changes) > _MOST_ROWS:
        lines += ["", f"The plan has {len(changes) - _MOST_ROWS:,} more."]
    return "\n".join(lines) + "\n\n"
