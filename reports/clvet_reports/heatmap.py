"""Lays out one suite's cases by size and pattern."""

from collections import defaultdict
from dataclasses import dataclass
from math import ceil

from .conditions import conditions, values_tried
from .ids import as_integer
from .merge import Run
from .records import Case
from .status import FAILING, Tally

MOST_COLUMNS = 40
MOST_ROWS = 24

_SIZE_NAMES = ("n", "size", "length", "len", "count", "slice_size", "elements")
_PATTERN_NAMES = ("pattern", "fill", "input", "distribution")
_NO_SIZE = "none"


@dataclass(eq=False)
class Cell:
    cases: list[Case]
    tally: Tally
    label: str
    """`n = 513, pattern = random`."""


@dataclass
class HeatMap:
    run: Run
    suite: str
    size_name: str
    pattern_name: str
    columns: list[str]
    rows: dict[str, list[Cell | None]]
    tally: Tally
    conditions: list[str]
    """What every failing case has in common."""


def heat_map(run: Run, suite: str) -> HeatMap | None:
    """None if no parameter can serve as a size."""
    cases = [case for case in run.suites[suite] if not case.is_bench]
    values = defaultdict(set)
    for case in cases:
        for name, value in case.params.items():
            values[name].add(value)
    values.pop("program", None)  # The number of a generated program is no size.
    size_name, pattern_name = _axes(values)
    if not size_name:
        return None

    failing = [case for case in cases if case.status in FAILING]

    def size(case: Case) -> int | None:
        return as_integer(case.params.get(size_name, ""))

    def pattern(case: Case) -> str:
        if pattern_name in case.params:
            return case.params[pattern_name]
        return f"({case.group})" if pattern_name else case.group

    column_of = _columns(set(map(size, cases)), set(map(size, failing)))
    row_of = _rows(set(map(pattern, cases)), set(map(pattern, failing)))
    members = defaultdict(list)
    for case in cases:
        members[row_of[pattern(case)], column_of[size(case)]].append(case)
    cells = {}
    for (row, column), them in members.items():
        across = f"no {size_name}" if column == _NO_SIZE else f"{size_name} = {column}"
        is_group = not pattern_name or row == f"({them[0].group})"
        down = f"group {row.strip('()')}" if is_group else f"{pattern_name} = {row}"
        cells[row, column] = Cell(them, Tally(case.status for case in them), f"{across}, {down}")
    columns = list(dict.fromkeys(column_of.values()))
    return HeatMap(
        run=run,
        suite=suite,
        size_name=size_name,
        pattern_name=pattern_name or "group",
        columns=columns,
        rows={row: [cells.get((row, column)) for column in columns] for row in row_of.values()},
        tally=Tally(case.status for case in cases),
        conditions=conditions(failing, values_tried(cases)) if len(failing) > 1 else [],
    )


def _axes(values: dict[str, set[str]]) -> tuple[str, str]:
    """The usual names if a suite has them, else the parameters that vary most."""
    by_variety = sorted(values, key=lambda name: (-len(values[name]), name))
    numeric = [name for name in by_variety if None not in map(as_integer, values[name])]
    usual = [name for name in _SIZE_NAMES if any(map(as_integer, values.get(name, ())))]
    size = next(iter(usual + numeric), "")

    others = [name for name in by_variety if name != size and len(values[name]) > 1]
    # Words are more likely than numbers to describe an input; a compiler option never does.
    others.sort(key=lambda name: (name == "compiler", name in numeric))
    return size, next(iter([name for name in _PATTERN_NAMES if name in values] + others), "")


def _columns(sizes: set[int | None], failing: set[int | None]) -> dict[int | None, str]:
    """Where sizes must share a column, a column still ends where failures start or stop."""
    ordered = sorted(size for size in sizes if size is not None)
    starts = set(range(len(ordered)))
    if len(ordered) > MOST_COLUMNS:
        fails = [size in failing for size in ordered]
        edges = {i for i in range(1, len(ordered)) if fails[i] != fails[i - 1]}
        if len(edges) > MOST_COLUMNS * 3 // 4:
            edges = set()
        step = ceil(len(ordered) / (MOST_COLUMNS - len(edges)))
        starts = edges | set(range(0, len(ordered), step))

    column_of: dict[int | None, str] = {}
    bounds = sorted(starts)
    for start, stop in zip(bounds, [*bounds[1:], len(ordered)], strict=True):
        first, last = ordered[start], ordered[stop - 1]
        label = str(first) if first == last else f"{first}\N{EN DASH}{last}"
        column_of.update(dict.fromkeys(ordered[start:stop], label))
    if None in sizes:
        column_of[None] = _NO_SIZE
    return column_of


def _rows(patterns: set[str], failing: set[str]) -> dict[str, str]:
    """Where patterns must share a row, those that fail keep their own."""
    ordered = sorted(patterns, key=lambda it: (it.startswith("("), as_integer(it) or 0, it))
    if len(ordered) <= MOST_ROWS:
        return {pattern: pattern for pattern in ordered}
    ordered.sort(key=lambda pattern: pattern not in failing)
    own, shared = ordered[: MOST_ROWS - 1], ordered[MOST_ROWS - 1 :]
    return {pattern: pattern for pattern in own} | dict.fromkeys(shared, f"{len(shared)} others")
