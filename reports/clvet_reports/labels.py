"""Names each run by its device, and by whatever else tells it from the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from .environment import shown
from .text import listing

if TYPE_CHECKING:
    from .merge import Run

_AUDITS = {"native": "native audit", "all": "audit by all engines"}


def assign(runs: list[Run]) -> None:
    """Each detail is added only to runs that still share a label, and that differ in it."""
    details: list[Callable[[Run, list[Run]], str]] = [
        lambda run, _: run.options and f"with {run.options}",
        lambda run, _: run.header.driver,
        lambda run, _: run.header.platform,
        lambda run, _: "" if run.twin is None else f"device {run.twin}",
        lambda run, _: run.header.tier,
        lambda run, _: run.header.seed and f"seed {run.header.seed}",
        lambda run, peers: _differences(_settings(run), list(map(_settings, peers))),
        lambda run, peers: _differences(_environment(run), list(map(_environment, peers))),
        _own_sources,
        lambda run, _: run.sections[0].file,
        lambda run, _: f"run {runs.index(run) + 1}",
    ]
    for run in runs:
        run.label = _device_and_command(run)
    for detail in details:
        namesakes = defaultdict(list)
        for run in runs:
            namesakes[run.label].append(run)
        for peers in namesakes.values():
            texts = [detail(run, peers) for run in peers]
            if len(set(texts)) > 1:
                for run, text in zip(peers, texts, strict=True):
                    joint = " " if text.startswith("with ") else ", "
                    run.label = joint.join(filter(None, [run.label, text]))


def _device_and_command(run: Run) -> str:
    device, command = run.header.device, run.header.command
    if "gpu" in run.header.settings:
        return device
    if command == "audit":
        command = _AUDITS.get(run.header.settings.get("engine", ""), command)
    return device if command == "run" else f"{device} ({command})"


def _settings(run: Run) -> set[str]:
    """The waivers' value is a table of digests, which would tell a reader nothing."""
    return {
        "with waivers" if name == "waivers" else f"{name}={value}"
        for name, value in run.header.settings.items()
    }


def _environment(run: Run) -> set[str]:
    return {f"{name}={value}" for name, value in shown(run.environment).items()}


def _differences(ours: set[str], everyones: list[set[str]]) -> str:
    return ", ".join(sorted(ours - ours.intersection(*everyones)))


def _own_sources(run: Run, peers: list[Run]) -> str:
    """The files that were edited between the runs, or that stand in for others."""
    if edited := sorted({name for peer in peers for name in run.edited_since(peer)}):
        return f"{listing(edited, limit=2)} as in {run.sections[0].file}"
    if any(peer.suites.keys() != run.suites.keys() for peer in peers):
        return ""
    shared = set.intersection(*(set(peer.sources) for peer in peers))
    return listing([name for name in run.sources if name not in shared], limit=2)
