"""What `clvet compare` prints."""

from collections.abc import Iterator
from textwrap import indent
from typing import TextIO

from .compare import Change, Comparison, Difference, Pair, noise
from .environment import agree, shown
from .merge import Run
from .mutation import scores
from .text import listing, significant
from .verdict import Answer

MOST_LISTED = 20

_TITLES = {
    Answer.CLEAN: "Nothing regressed",
    Answer.FOUND: "Regressed",
    Answer.UNANSWERED: "Incomplete",
}


def write(comparison: Comparison, answer: Answer, out: TextIO, *, list_all: bool) -> None:
    totals = [f"{change.value}: {n:,}" for change in Change if (n := comparison.total(change))]
    totals.append(f"unchanged: {sum(pair.unchanged for pair in comparison.pairs):,}")
    print(f"{_TITLES[answer]} ({'; '.join(totals)})", file=out)
    for gap in comparison.gaps:
        print(f"  ! {gap}", file=out)
    for pair in comparison.pairs:
        print("", *_pair(pair, None if list_all else MOST_LISTED), sep="\n", file=out)


def _pair(pair: Pair, limit: int | None) -> Iterator[str]:
    if pair.old and pair.new:
        yield pair.new.label
        yield from (f"  {line}" for line in _circumstances(pair.old, pair.new))
    elif pair.old:
        yield f"{pair.old.label}: only in OLD"
    elif pair.new:
        yield f"{pair.new.label}: only in NEW"

    for change, differences in pair.changes.items():
        yield f"  {change.value.capitalize()} ({len(differences):,})"
        listed = sorted(differences, key=_smallest_first)[:limit]
        yield from (f"    {it.id}: {_transition(it)}" for it in listed)
        if len(listed) < len(differences):
            yield f"    ... and {len(differences) - len(listed):,} more; --all lists them"
        if change is Change.BROKE and listed[0].new and listed[0].new.rerun:
            yield indent(f"rerun the first: {listed[0].new.rerun}", "    ")
    if not pair.changes and pair.unchanged:
        yield "  No case changed"


def _circumstances(old: Run, new: Run) -> Iterator[str]:
    """What else differs between the runs, and so might explain a change."""
    for name in ("device", "driver", "version", "seed", "tier"):
        before, after = getattr(old.header, name), getattr(new.header, name)
        if before != after:
            yield f"{'clvet' if name == 'version' else name}: {before or '?'} -> {after or '?'}"
    yield from _changed(old.header.settings, new.header.settings)
    if not agree(old.environment, new.environment):
        lines = _changed(shown(old.environment), shown(new.environment))
        unknown = "OLD" if old.environment is None else "NEW" if new.environment is None else ""
        caveat = f" (not recorded in {unknown})" if unknown else ""
        yield from (f"environment {line}{caveat}" for line in lines)
    if edited := new.edited_since(old):
        yield f"sources changed: {listing(edited)}"
    earlier = {score.name: score for score in scores([old])}
    for score in scores([new]):
        yield f"mutation score of {score.name}: {earlier.get(score.name, 'none')} -> {score}"


def _changed(old: dict[str, str], new: dict[str, str]) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            yield f"{name}: {old.get(name, 'unset')} -> {new.get(name, 'unset')}"


def _smallest_first(difference: Difference) -> tuple[int, str]:
    case = difference.new or difference.old
    return case.size if case else 0, difference.id


def _transition(difference: Difference) -> str:
    _, old, new = difference
    if old and new and old.timing and new.timing:
        before, after = old.timing.median_ms, new.timing.median_ms
        share = f"{after / before - 1:+.0%}, " if before else ""
        path = f"; path {old.path or '?'} -> {new.path or '?'}" if old.path != new.path else ""
        return (
            f"{significant(before)} -> {significant(after)} ms "
            f"({share}spread {significant(noise(old.timing, new.timing))} ms){path}"
        )
    statuses = " -> ".join(str(case.status) if case else "absent" for case in (old, new))
    return f"{statuses}: {new.headline}" if new and new.headline else statuses
