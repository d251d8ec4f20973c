"""Groups findings by cause, so that one fault reads as one entry however many cases it fails."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import inf
from typing import NamedTuple

from . import kinds
from .conditions import Values, conditions, values_tried
from .merge import Run
from .records import Case, Finding
from .status import FAILING, Status
from .text import count

MOST_CAUSES = 200
"""How many get conditions, which cost a pass over the suite each, and a card on the page."""

_NUMBER = re.compile(r"-?\b(?:0x[0-9a-f.]+(?:p[-+]?\d+)?|\d[\d.,]*(?:e[-+]?\d+)?|nan|inf)\b", re.I)


class Occurrence(NamedTuple):
    run: Run
    case: Case
    finding: Finding


class Key(NamedTuple):
    """Findings share a cause if they agree on all of this."""

    standing: str
    """`failing`, `error` or `waived`."""
    kind: str
    where: tuple[str, ...]
    """The source lines; where none is known, the suite and the message without its numbers."""
    waiver: str
    suspect: str = ""


@dataclass(eq=False)
class Cause:
    key: Key
    occurrences: list[Occurrence] = field(default_factory=list)
    """One for each case."""
    conditions: list[str] = field(default_factory=list)

    @property
    def kind(self) -> kinds.Kind:
        return kinds.describe(self.key.kind, self.key.suspect)

    @cached_property
    def example(self) -> Occurrence:
        """The case with the shortest shrunk kernel, or else the smallest."""
        return min(self.occurrences, key=lambda it: (_length(it.case), it.case.size, it.case.id))

    @property
    def unchecked(self) -> str:
        """`2 cases, such as ID: REASON`, if some of the cases were not fully checked."""
        cases = [it.case for it in self.occurrences if it.case.unchecked]
        if not cases:
            return ""
        first = min(cases, key=lambda case: (case.size, case.id))
        which = first.id if len(cases) == 1 else f"{count(len(cases), 'case')}, such as {first.id}"
        return f"{which}: {first.unchecked}"

    @property
    def runs(self) -> list[Run]:
        return list(dict.fromkeys(it.run for it in self.occurrences))

    @property
    def where(self) -> str:
        """`at a.cl:3 and a.cl:9`, or `in bitonic`."""
        triage = self.example.case.triage
        if triage and triage.cause:
            return f"({triage.cause})"
        places = dict.fromkeys(map(str, self.example.finding.places))
        return f"at {' and '.join(places)}" if places else f"in {self.example.case.suite}"


def _length(case: Case) -> float:
    return len(case.triage.kernel) if case.triage and case.triage.kernel else inf


_STANDINGS = ("failing", "error", "waived")

_UNJUDGED = "a waiver covers this, but the case was not judged to its end"
"""In place of the waiver's reason, which the record of an `error` does not hold."""


def find_causes(runs: list[Run]) -> list[Cause]:
    """Failures first, then errors, then waived failures; within each, the most cases first."""
    causes: dict[Key, Cause] = {}
    for run in runs:
        for case in run.cases.values():
            for key, finding in _keyed_findings(case).items():
                if key not in causes:
                    causes[key] = Cause(key)
                causes[key].occurrences.append(Occurrence(run, case, finding))
    ranked = sorted(
        causes.values(),
        key=lambda cause: (
            _STANDINGS.index(cause.key.standing),
            -len(cause.occurrences),
            cause.key,
        ),
    )
    _add_conditions(ranked[:MOST_CAUSES])
    return ranked


def _standings(case: Case) -> list[tuple[str, str, Finding]]:
    """Each finding after its standing and waiver. Where there is none, the status stands in."""
    findings = case.findings or [Finding(str(case.status), "" if case.unchecked else case.reason)]
    if case.status in FAILING:
        return [("failing", "", finding) for finding in findings]
    if case.status is Status.XFAIL:
        return [("waived", case.reason, finding) for finding in findings]
    if case.status is Status.ERROR:
        waived = [("waived", _UNJUDGED, finding) for finding in case.findings]
        return [("error", "", Finding(str(case.status), case.reason)), *waived]
    return []


def _keyed_findings(case: Case) -> dict[Key, Finding]:
    keyed: dict[Key, Finding] = {}
    suspect = case.triage.suspect if case.triage else ""
    if case.triage and case.triage.cause and case.findings:
        # One miscompilation gives a mismatch in this program and a crash in that.
        kind = "driver-fault" if suspect == "driver" else case.findings[0].kind
        return {Key("failing", kind, (case.triage.cause,), "", suspect): case.findings[0]}
    for standing, waiver, finding in _standings(case):
        if finding.places and finding.places[0].line:
            # Which side of a race is seen first depends on the schedule.
            where = tuple(sorted(map(str, finding.places)))
        else:
            where = (case.suite, _NUMBER.sub("#", finding.message))
        keyed.setdefault(Key(standing, finding.kind, where, waiver, suspect), finding)
    return keyed


def _add_conditions(causes: list[Cause]) -> None:
    """Compare each cause's cases with the rest of their suites, on the devices that show it."""

    @cache
    def tried_in(run: Run, suite: str) -> Values:
        return values_tried(run.suites[suite])

    for cause in causes:
        cases = {it.case.id: it.case for it in cause.occurrences}.values()
        if len(cases) < 2 or all("program" in case.params for case in cases):
            continue
        tried: Values = defaultdict(set)
        for run, suite in dict.fromkeys((it.run, it.case.suite) for it in cause.occurrences):
            for name, values in tried_in(run, suite).items():
                tried[name] |= values
        cause.conditions = conditions(cases, tried)
