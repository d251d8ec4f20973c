"""The one place that decides whether results qualify."""

from dataclasses import dataclass
from enum import IntEnum

from .merge import Results, Run
from .status import Status, Tally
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


def judge(results: Results) -> Verdict:
    runs = results.runs
    tally = Tally(case.status for run in runs for case in run.cases.values())
    gaps = results.gaps + [f"{run.label}: {gap}" for run in runs for gap in _unchecked(run)]
    answer = Answer.of(found=tally.failed > 0, unanswered=bool(gaps) or not runs)

    if answer is Answer.FOUND:
        title = "Not qualified"
        where = listing([run.label for run in runs if run.tally.failed], limit=3)
        summary = f"{tally.failed:,} of {count(tally.total, 'case')} failed, on {where}."
    elif answer is Answer.UNANSWERED:
        title = "Incomplete"
        summary = "No failure was recorded, but these results do not answer the question."
    elif all(case.is_bench for run in runs for case in run.cases.values()):
        title = "Measured"
        summary = "The measurements are complete. They hold no test case, so qualify nothing."
    else:
        title = "Nothing passed" if tally.waived and not tally.passed else "Qualified"
        parts = [f"{count(tally.passed, 'case')} passed"]
        parts += [f"{tally.waived:,} failed as waived"] if tally.waived else []
        parts += [f"{tally.skipped:,} skipped"] if tally.skipped else []
        summary = f"{listing(parts)}."
    return Verdict(answer, title, summary, tally, gaps)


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
