"""The cases of `audit --gpu`, against the GPUs that they were audited as."""

from collections import defaultdict
from typing import NamedTuple

from .merge import Run
from .records import Case
from .status import RANK, Status


class Row(NamedTuple):
    """The cases of one group that ended alike on each GPU."""

    ids: list[str]
    examples: list[Case | None]
    """The smallest of them on each GPU; None where it has no result."""

    @property
    def worst(self) -> int:
        return min(RANK[case.status] for case in self.examples if case)


class Table(NamedTuple):
    runs: list[Run]
    rows: list[Row]

    def name(self, run: Run) -> str:
        """The GPU's, unless two runs share it."""
        names = [it.header.settings["gpu"] for it in self.runs]
        name = run.header.settings["gpu"]
        return name if names.count(name) == 1 else run.label


def table(all_runs: list[Run]) -> Table:
    """The worst rows come first. It has none unless a run names a GPU."""
    runs = [run for run in all_runs if "gpu" in run.header.settings]
    alike: dict[tuple[str, str, tuple[Status | None, ...]], list[str]] = defaultdict(list)
    cases = {case.id: case for run in runs for case in run.cases.values()}
    for case in sorted(cases.values(), key=lambda it: (it.size, it.id)):
        statuses = tuple(
            run.cases[case.id].status if case.id in run.cases else None for run in runs
        )
        alike[case.suite, case.group, statuses].append(case.id)
    rows = [Row(ids, [run.cases.get(ids[0]) for run in runs]) for ids in alike.values()]
    return Table(runs, sorted(rows, key=lambda row: (row.worst, row.ids[0])))
