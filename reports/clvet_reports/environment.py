"""The driver's settings in the environment of a run."""

from collections.abc import Iterable

Environment = dict[str, str] | None
"""None for results from before clvet recorded it."""

# What such a run had, unless its user chose otherwise: nothing, or the setting that clvet makes.
_USUAL: tuple[Environment, ...] = ({}, {"POCL_WORK_GROUP_SPECIALIZATION": "0"})


def agree(a: Environment, b: Environment) -> bool:
    """Not transitive: an unrecorded one agrees with both usual ones, which differ."""
    return a == b or (a is None and b in _USUAL) or (b is None and a in _USUAL)


def common(environments: Iterable[Environment]) -> Environment:
    """Of environments that all agree, the recorded one if there is any."""
    return next((it for it in environments if it is not None), None)


def shown(environment: Environment) -> dict[str, str]:
    """A variable that is set to nothing is still set, so it must not look absent."""
    return {name: value or '""' for name, value in sorted((environment or {}).items())}
