"""Give a command the flags of some settings."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from crawler.config.options import SETTINGS

Command = TypeVar("Command", bound=Callable[..., Any])

COMMON = ("state", "json")
DELIVERY = ("key", "key_location", "endpoint", "resend_after")
HOLDING = ("hold", "hold_share", "hold_min", "hold_max")
READING = ("include", "exclude", "content", "ignore")
FETCHING = ("timeout", "concurrency", "header", "auth", "chromium")
RUNNING = (*COMMON, *DELIVERY, *HOLDING, *READING, *FETCHING, "full", "max_time", "expect_state", "notify", "heartbeat")


def flags(*names: str) -> Callable[[Command], Command]:
    """The command gets each value as it was typed, or None, to pass on to `crawler.config.loading`."""

    def decorate(command: Command) -> Command:
        for name in reversed(names):
            setting, flag = SETTINGS[name], name.replace("_", "-")
            shown = ", ".join(setting.default) if isinstance(setting.default, tuple) else setting.default
            text = f"{setting.help} [default: {shown}]" if shown and setting.metavar else setting.help
            if setting.metavar:
                metavar = setting.metavar.removesuffix("...")
                text += " Can be repeated." if setting.is_list else ""
                option = click.option(f"--{flag}", metavar=metavar, multiple=setting.is_list, help=text)
            elif setting.default:
                option = click.option(f"--{flag}/--no-{flag}", default=None, help=text)
            else:
                option = click.option(f"--{flag}", is_flag=True, default=None, help=text)
            command = option(command)
        return click.option("--config", metavar="FILE", help="The settings file. [default: indexwhen.toml]")(command)

    return decorate
