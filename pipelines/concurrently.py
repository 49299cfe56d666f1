"""Work through a long iterator with a bounded number of tasks."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


async def for_each(items: Iterable[Item], work: Callable[[Item], Awaitable[None]], width: int = 160) -> None:
    """The first failure stops the rest, and is raised as it is."""
    remaining = iter(items)

    async def take_turns() -> None:
        for number, item in enumerate(remaining):
            await work(item)
            if number % 16 == 15:  # Work that never waits must still let signals and other sites through.
                await asyncio.sleep(0)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(width):
                group.create_task(take_turns())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
