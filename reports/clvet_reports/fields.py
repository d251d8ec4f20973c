"""Typed access to a JSON object, with errors that name the field."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import Any, NoReturn

from .text import one_line, printable

_LARGEST = 2**64


class BadRecordError(Exception):
    """A line does not hold what the results format says."""


def quoted(value: object) -> str:
    """A JSON value, short enough for a message."""
    text = json.dumps(value)
    return text if len(text) <= 40 else f"{text[:37]}..."


class Fields:
    """A field that is absent or null reads as empty, unless `require` asked for it."""

    __slots__ = ("_prefix", "values")

    def __init__(self, values: dict[str, Any], prefix: str = "") -> None:
        self.values = values
        self._prefix = prefix

    def reject(self, name: str, wanted: str) -> NoReturn:
        found = quoted(self.values.get(name))
        raise BadRecordError(f"`{self._prefix}{one_line(name)}` must be {wanted}, not {found}")

    def require(self, *names: str) -> None:
        for name in names:
            if self.values.get(name) in (None, ""):
                raise BadRecordError(f"`{self._prefix}{name}` is missing")

    def line(self, name: str) -> str:
        value = self.values.get(name)
        if value is None:
            return ""
        return one_line(value) if isinstance(value, str) else self.reject(name, "a string")

    def block(self, name: str) -> str:
        """Text that may run over several lines."""
        value = self.values.get(name)
        if value is None:
            return ""
        if not isinstance(value, str):
            self.reject(name, "a string")
        return printable(value).rstrip("\n")

    def word(self, name: str) -> str:
        """A keyword, in any letter case."""
        return self.line(name).strip().lower()

    def choice(self, name: str, choices: Collection[str]) -> str:
        value = self.word(name)
        if value not in choices:
            self.require(name)
            self.reject(name, f"one of {', '.join(choices)}")
        return value

    def integer(self, name: str, least: int = 0) -> int | None:
        value = self.values.get(name)
        if value is None or (type(value) is int and least <= value < _LARGEST):
            return value
        self.reject(name, f"a whole number, {least} or more")

    def number(self, name: str) -> float | None:
        value = self.values.get(name)
        if value is None:
            return None
        if type(value) in (int, float) and 0 <= value < _LARGEST:  # False for NaN too.
            return float(value)
        self.reject(name, "a number, 0 or more")

    def shown(self, name: str) -> str:
        """A value of any type that is only displayed and compared."""
        value = self.values.get(name)
        if value is None:
            return ""
        return one_line(value if isinstance(value, str) else json.dumps(value, sort_keys=True))

    def table(self, name: str) -> dict[str, str]:
        """An object of values that are only displayed and compared."""
        inner = self.child(name)
        return {one_line(key): inner.shown(key) for key in inner.values}

    def child(self, name: str) -> Fields:
        value = self.values.get(name)
        if value is not None and not isinstance(value, dict):
            self.reject(name, "an object")
        return Fields(value or {}, f"{self._prefix}{name}.")

    def children(self, name: str) -> list[Fields]:
        items = self._list(name, dict, "a list of objects")
        return [Fields(item, f"{self._prefix}{name}[{i}].") for i, item in enumerate(items)]

    def lines(self, name: str) -> tuple[str, ...]:
        return tuple(map(one_line, self._list(name, str, "a list of strings")))

    def rows(self, name: str, width: int) -> list[tuple[int, ...]]:
        wanted = f"a list of lists of {width} whole numbers"
        rows = self._list(name, list, wanted)
        for row in rows:
            if len(row) != width or not all(type(it) is int and 0 <= it < _LARGEST for it in row):
                self.reject(name, wanted)
        return list(map(tuple, rows))

    def _list(self, name: str, item_type: type, wanted: str) -> list[Any]:
        value = self.values.get(name)
        if value is None or value == []:
            return []
        if isinstance(value, list) and all(isinstance(item, item_type) for item in value):
            return value
        self.reject(name, wanted)
