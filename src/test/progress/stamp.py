"""Copies its input, and starts each line with the milliseconds at which the line ended."""

import sys
import time

start = time.monotonic()
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(b"%d %s" % ((time.monotonic() - start) * 1000, line))
