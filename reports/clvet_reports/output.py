"""Writes reports without putting any existing file at risk."""

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from .reader import is_results_file

STDOUT = Path("-")

# How each format begins. Reports that a released clvet wrote must go on matching.
_REPORT_START = re.compile(
    rb"\s*<!DOCTYPE html>.*?<title>[A-Za-z ]+ \xc2\xb7 clvet</title>"
    rb'|<\?xml [^>]*>\s*<testsuites name="clvet"'
    rb'|\{\s*"\$schema": "[^"]*sarif[^"]*",.*?"driver": \{\s*"name": "clvet"'
    rb"|## clvet: (Qualified|Not qualified|Passed|Failed|Measured|Incomplete|Nothing passed)\r?\n",
    re.DOTALL,
)
_START_BYTES = 1024


def refusal(outputs: dict[str, Path], inputs: list[Path]) -> str:
    """Why the outputs, keyed by option, must not be written; empty if they may be."""
    earlier: dict[str, Path] = {}
    for option, path in outputs.items():
        for other, other_path in earlier.items():
            if _same(path, other_path):
                return f"{other} and {option} both name {path}"
        earlier[option] = path
        if any(_same(path, source) for source in inputs):
            return f"{option} {path} would overwrite one of the inputs"
        if loss := _loss(path):
            return f"{option} {path} would overwrite {loss}"
    return ""


def _loss(path: Path) -> str:
    """What writing to `path` would destroy, unless that is nothing or an earlier report."""
    if _stream(path):
        return ""
    try:
        mode = path.stat().st_mode
    except OSError:
        return ""  # It is absent, or writing will say what is wrong.
    if stat.S_ISBLK(mode):
        return "a disk"
    if not stat.S_ISREG(mode):
        return ""
    try:
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
    except OSError as error:
        return f"a file that cannot be read: {error.strerror}"
    if _REPORT_START.match(start):
        return ""
    # As in `--html *.jsonl`, where the shell makes the first input the option's value.
    if path.suffix == ".jsonl" or is_results_file(path):
        return "a results file"
    return "a file that is not a clvet report; remove it or choose another name" if start else ""


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Open a file that takes the place of `path` only once it has been written in full."""
    if stream := _stream(path):
        yield stream
        stream.flush()
    elif path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("w", encoding="utf-8") as out:
            yield out
    else:
        target = Path(os.path.realpath(path))
        with tempfile.TemporaryDirectory(prefix=".clvet-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("w", encoding="utf-8") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def folder(path: Path) -> Path:
    """Where what is written to `path` ends up. For a stream or a pipe, the working directory."""
    if _stream(path) or (os.path.exists(path) and not os.path.isfile(path)):
        return Path()
    return Path(os.path.realpath(path)).parent


def _stream(path: Path) -> TextIO | None:
    """The standard stream that `path` names. It may lead to a log, which must not be replaced."""
    if path == STDOUT or _same(path, Path("/dev/stdout")):
        return sys.stdout
    return sys.stderr if _same(path, Path("/dev/stderr")) else None


def _same(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)
