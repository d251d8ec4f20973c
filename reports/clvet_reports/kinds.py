"""What each kind of cause is called, and where its reader should look first."""

from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    advice: str
    role: str = ""
    """An audit finds a `fault` at a line of the kernel, and that can cause a `symptom`."""


_KINDS = {
    "mismatch": Kind(
        "Wrong result",
        "Rerun the smallest case with `--triage`, which says whether the kernel or the driver is "
        "suspect.",
        role="symptom",
    ),
    "unstable": Kind(
        "Unstable sort",
        "Equal keys changed order. Break ties by original position.",
        role="symptom",
    ),
    "out-of-bounds": Kind(
        "Out-of-bounds access",
        "Check the index against the element count, above all in the last, partly filled group.",
        role="fault",
    ),
    "data-race": Kind(
        "Data race",
        "Nothing orders these accesses. Within a group, put a barrier that fences this address "
        "space between them; across groups, use an atomic or a second launch.",
        role="fault",
    ),
    "barrier-divergence": Kind(
        "Divergent barrier",
        "Every item of a group must reach the same barriers. Move the barrier out of the branch "
        "or loop, and do not return before it.",
        role="fault",
    ),
    "uninitialized": Kind(
        "Uninitialized value",
        "Write the memory before reading it. Local memory does not start as zeros.",
        role="fault",
    ),
    "undefined-arithmetic": Kind(
        "Undefined arithmetic",
        "OpenCL gives this operation no result for these operands. Test or clamp them first, or "
        "compute in a wider type.",
        role="fault",
    ),
    "deadlock": Kind(
        "Deadlock",
        "Wait only for work that has begun. A GPU need not start a group until another has ended.",
        role="fault",
    ),
    "over-limit": Kind(
        "Past a GPU's limits",
        "That GPU would refuse the kernel or its launch. Ask the device what it has, or have the "
        "suite's `needs` or `extensions` skip the case.",
    ),
    "host-race": Kind(
        "Race in the host's code",
        "Order the commands by events, and wait for a command before the host touches its memory.",
        role="fault",
    ),
    "build-error": Kind(
        "Build error",
        "The driver did not compile the kernel. Its log names the line.",
    ),
    "api-error": Kind(
        "OpenCL call failed",
        "Compare the launch sizes and arguments with the kernel's signature and the device's "
        "limits.",
    ),
    "crash": Kind(
        "Crash",
        "Rerun the case with `--triage`, which looks for a stray access and tries other drivers.",
    ),
    "timeout": Kind(
        "Timeout",
        "Look for a loop that cannot end or a wait on another group. If the device is only slow, "
        "raise `--timeout`.",
    ),
    "driver-fault": Kind("Driver fault", "Send its vendor the reproducer."),
    "flaky": Kind(
        "Flaky case",
        "The same input both passed and failed. Look for a race with `clvet audit`.",
    ),
    "xpass": Kind(
        "Waived, but passes",
        "Remove the waiver, or narrow it to the drivers that still fail.",
    ),
    "error": Kind(
        "Could not be checked",
        "These cases were not judged to their end. Remove the obstacle and run them again.",
    ),
    "surviving-mutant": Kind(
        "Surviving mutant",
        "No case notices this change. Add one that does, or list why behaviour is unchanged.",
    ),
}


_ADVICE_BY_SUSPECT = {
    "driver": "The evidence points to the driver. Send its vendor the reproducer.",
    "kernel": "The evidence points to the kernel or its suite. If an audit found a fault, "
    "`clvet audit` shows its lines.",
    "unknown": "The evidence does not say whose fault it is. Its reason says what is missing.",
}


def describe(kind: str, suspect: str = "") -> Kind:
    """A kind from a later clvet keeps its own name."""
    known = _KINDS.get(kind) or Kind(kind, "Rerun the smallest case to see the failure alone.")
    return known._replace(advice=_ADVICE_BY_SUSPECT.get(suspect, known.advice))
