"""The one place that decides whether results qualify."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from . import areas
from .labels import together
from .merge import Results, Run
from .mutation import Totals, scores
from .status import FAILING, Status, Tally
from .text import count, listing


class Answer(IntEnum):
    """Also the exit status."""

    CLEAN = 0
    FOUND = 1
    UNANSWERED = 2

    @classmethod
    def of(cls, *, found: bool, unanswered: bool) -> "Answer":
        return cls.FOUND if found else cls.UNANSWERED if unanswered else cls.CLEAN


@dataclass
class Verdict:
    answer: Answer
    title: str
    summary: str
    tally: Tally
    gaps: list[str]
    """What could not be answered, whether or not something was found."""
    unreached: int
    """How many of the selected cases have no result."""
    is_partial: bool
    """Results are missing, though it may not be known how many."""
    mutation: Totals | None
    areas: list[str]
    """Sentences on the parts of a driver that were covered, and those that were not."""


def judge(results: Results) -> Verdict:
    runs = results.runs
    tally = Tally(case.status for run in runs for case in run.cases.values())
    owing = [run for run in runs if not _is_left_to_other_gpus(run, runs)]
    gaps = results.gaps + [f"{run.label}: {gap}" for run in owing for gap in _unchecked(run)]
    answer = Answer.of(found=tally.failed > 0, unanswered=bool(gaps) or not runs)
    unreached = sum(run.unreached.total() for run in runs)
    is_partial = bool(results.problems) or any(run.holes for run in runs)
    mutants = [mutant for run in runs for mutant in run.mutants.values()]
    mutation = Totals(mutants) if mutants else None

    sentences = [_of_cases(runs, tally, unreached), _of_mutants(runs, mutation) if mutation else ""]
    # A device or a kernel qualifies, but an application does not.
    is_of_applications = all(run.header.command == "check" for run in runs)
    if answer is Answer.FOUND:
        title = "Failed" if is_of_applications else "Not qualified"
    elif answer is Answer.UNANSWERED:
        title = "Incomplete"
        sentences.append("No failure was recorded, but these results do not answer the question.")
    elif all(case.is_bench for run in runs for case in run.cases.values()):
        title = "Measured"
        sentences.append("Measurements hold no test case, so they qualify nothing.")
    elif tally.waived and not tally.passed:
        title = "Nothing passed"
    else:
        title = "Passed" if is_of_applications else "Qualified"
    summary = " ".join(filter(None, sentences))
    return Verdict(
        answer, title, summary, tally, gaps, unreached, is_partial, mutation, areas.sentences(runs)
    )


def _of_cases(runs: list[Run], tally: Tally, unreached: int) -> str:
    missing = f"{unreached:,} {'has' if unreached == 1 else 'have'} no result"
    if tally.failed:
        failing = [
            (run, suite)
            for run in runs
            for suite, cases in run.suites.items()
            if any(case.status in FAILING for case in cases)
        ]
        found = f"{tally.failed:,} of {count(tally.total, 'case')} failed {_scope(failing)}."
        return f"{found} Another {missing}." if unreached else found
    suites = [(run, suite) for run in runs for suite in (*run.suites, *run.unstarted)]
    if not suites:
        return ""
    cases = [case for run in runs for case in run.cases.values()]
    if cases and all(case.timing for case in cases):
        names = listing(sorted({case.group for case in cases}))
        return f"{count(len(cases), 'timing')} of {names} on {_devices(run for run, _ in suites)}."
    parts = [f"{count(tally.passed, 'case')} passed"]
    parts += [f"{tally.waived:,} failed as waived"] if tally.waived else []
    parts += [f"{tally.skipped:,} skipped"] if tally.skipped else []
    parts += [f"{tally.errors:,} could not be checked"] if tally.errors else []
    parts += [missing] if unreached else []
    return f"{listing(parts, limit=5)}{',' if parts[1:] else ''} {_scope(suites)}."


def _scope(suites: list[tuple[Run, str]]) -> str:
    """`in reduce (--source my.cl) and scan, on GPU`."""
    names = set()
    for run, suite in suites:
        given = run.given.get(suite)
        names.add(f"{suite} ({given})" if given else suite)
    return f"in {listing(sorted(names), limit=12)}, on {_devices(run for run, _ in suites)}"


def _devices(runs: Iterable[Run]) -> str:
    return together(run.name.without_options for run in runs)


def _of_mutants(runs: list[Run], totals: Totals) -> str:
    suites = listing(sorted({score.name for score in scores(runs)}))
    tried = count(totals.killed + len(totals.survivors), "mutant")
    so_far = " so far" if any(run.holes for run in runs if run.mutants) else ""
    return (
        f"The mutation score of {suites}{so_far} is {totals}: {totals.killed:,} of {tried} killed, "
        f"and {count(len(totals.unexplained), 'survivor')} unexplained."
    )


def _is_left_to_other_gpus(run: Run, runs: list[Run]) -> bool:
    """A suite may well be meant for only some of the named GPUs."""
    named = [it for it in runs if it.header.gpu]
    return (
        run in named
        and 0 < run.tally.skipped == run.tally.total
        and any(it.tally.checked and it.cases.keys() >= run.cases.keys() for it in named)
    )


def _unchecked(run: Run) -> list[str]:
    tally = run.tally
    if tally.errors:
        first = next(case for case in run.cases.values() if case.status is Status.ERROR)
        example = ": ".join(filter(None, [first.id, first.reason]))
        return [f"{count(tally.errors, 'case')} could not be checked, such as {example}"]
    if tally.checked or any(mutant.status != "invalid" for mutant in run.mutants.values()):
        return []
    if tally.skipped:
        return ["every case was skipped"]
    if run.mutants:
        return ["no mutant compiled"]
    return [] if run.holes else ["nothing was run"]
