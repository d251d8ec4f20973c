"""Standard output and standard error, which may be closed, full or a broken pipe."""

import io
import os
import sys
from typing import TextIO


def prepare() -> None:
    """Python gives None for a closed stream, and `print` takes None to mean standard output."""
    sys.stdout = sys.stdout or _unwritable(1)
    sys.stderr = sys.stderr or _unwritable(2)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def tell(text: str) -> None:
    """Write to standard error if that works. The exit status does not depend on it."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        abandon(sys.stderr)


def abandon(stream: TextIO) -> None:
    """Python would otherwise try a failed write again on exit, and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _unwritable(descriptor: int) -> TextIO:
    """Hold a descriptor, so that no file gets its number, with something that refuses writes."""
    reading, writing = os.pipe()
    os.close(writing)
    if reading != descriptor:
        os.dup2(reading, descriptor)
        os.close(reading)
    return open(descriptor, "w", encoding="utf-8", closefd=False)
