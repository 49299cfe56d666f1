"""Tell people of a failed run or a hold, and a monitor of a good one."""

from crawler.config.options import Config
from pipelines.summary import Summary


def alert(config: Config, summary: Summary) -> None:
    """Called once at the end of every run that announces, in a thread, after the store is closed."""
