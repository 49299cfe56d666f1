"""Give a command the flags of some settings."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from indexwhen.config.options import SETTINGS

Command = TypeVar("Command", bound=Callable[..., Any])

COMMON = ("state", "json")
DELIVERY = ("key", "key_location", "endpoint", "resend_after")
RECEIVERS = ("on_change", "google_key", "google_endpoint")
HOLDING = ("hold", "hold_share", "hold_min", "hold_max", "key_pages", "send_on")
READING = ("include", "exclude", "content", "ignore")
FETCHING = ("timeout", "concurrency", "header", "auth", "chromium")
RUNNING = (
    *COMMON,
    *DELIVERY,
    *RECEIVERS,
    *HOLDING,
    *READING,
    *FETCHING,
    "follow_links",
    "full",
    "sweep",
    "max_time",
    "expect_state",
    "notify",
    "heartbeat",
)

# Every command takes these, and ignores those that it has no use for, so that one set of flags serves a whole script.
_ALWAYS_ACCEPTED = ("state", *DELIVERY, "hold")


def flags(*names: str) -> Callable[[Command], Command]:
    """The command gets each value as it was typed, or None, to pass on to `indexwhen.config.loading`."""

    def decorate(command: Command) -> Command:
        for name in _ALWAYS_ACCEPTED:
            if name not in names:
                command = _option(name, hidden=True, expose_value=False)(command)
        for name in reversed(names):
            command = _option(name)(command)
        return click.option("--config", metavar="FILE", help="The settings file. [default: indexwhen.toml]")(command)

    return decorate


def _option(name: str, **more: Any) -> Callable[[Command], Command]:
    setting, flag = SETTINGS[name], name.replace("_", "-")
    shown = ", ".join(setting.default) if isinstance(setting.default, tuple) else setting.default
    text = f"{setting.help} [default: {shown}]" if shown and setting.metavar else setting.help
    if setting.metavar:
        metavar = setting.metavar.removesuffix("...")
        text += " Can be repeated." if setting.is_list else ""
        return click.option(f"--{flag}", metavar=metavar, multiple=setting.is_list, help=text, **more)
    if setting.default:
        return click.option(f"--{flag}/--no-{flag}", default=None, help=text, **more)
    return click.option(f"--{flag}", is_flag=True, default=None, help=text, **more)
