"""Cut a story that fails down to the steps that it needs."""

from time import monotonic


def shrink(failed, play, seconds=120):
    """Leaves out ever shorter stretches, for as long as the same rule is broken."""
    deadline, size = monotonic() + seconds, len(failed.story.steps)
    while size > 1:
        size, start = (size + 1) // 2, 0
        while start < len(steps := failed.story.steps) and monotonic() < deadline:
            again = play(failed.story._replace(steps=steps[:start] + steps[start + size :]))
            if again and again.failure.rule == failed.failure.rule and len(again.story.steps) < len(steps):
                failed = again
            else:
                start += size
    return failed
