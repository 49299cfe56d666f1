"""Python imports this as it starts, so the command's clock runs as far ahead as the story has come."""

import os
import time

_real = time.time
time.time = lambda: _real() + float(os.environ.get("DRILL_AHEAD", 0))
