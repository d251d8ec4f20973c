"""Makes a Python function the reference of a clvet check. See docs/references.md."""

import inspect
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def _convert(result: Any, dtype: Any) -> Any:
    """The nearest values of the type. A value that an integer type cannot hold is a mistake."""
    values = np.asarray(result).ravel()
    if values.dtype.kind not in "biufO":
        raise SystemExit(f"the result holds {values.dtype}, and not real numbers")
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            return values.astype(dtype)

    # NumPy makes floats of a list of large and small integers, and so loses their last digits.
    if isinstance(result, (list, tuple)) and values.dtype.kind == "f":
        values = np.array(result, dtype=object).ravel()
    if values.dtype.kind in "fO" and not np.isfinite(values.astype(float)).all():
        raise SystemExit(f"the result has a NaN or an infinity, which {dtype} cannot hold")
    if values.dtype.kind == "f":
        values = np.rint(values)
    elif values.dtype.kind == "O":
        values = np.array([round(value) for value in values], dtype=object)

    limits = np.iinfo(dtype)
    for extreme in (values.min(), values.max()) if values.size else ():
        if not limits.min <= int(extreme) <= limits.max:
            raise SystemExit(
                f"the result has {int(extreme)}, which {dtype} cannot hold; if the kernel is meant "
                f"to wrap, end with .astype(np.{dtype}), and if to saturate, with np.clip()"
            )
    return values.astype(dtype)


def reference(function: Callable[..., Any]) -> Callable[..., Any]:
    """Calls `function` with the buffers and parameters that it names, and saves its result.

    Outside clvet it does nothing, so that the file can be imported.
    """
    if "CLVET_CASE" not in os.environ:
        return function
    folder = Path(os.environ["CLVET_CASE"])
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    known = {"output": case["output"]["name"], **case["parameters"]}
    known |= {name: np.load(folder / file) for name, file in case["inputs"].items()}

    wanted = inspect.signature(function).parameters
    result = function(**{name: known[name] for name in wanted if name in known})
    if result is None:
        raise SystemExit(f"{function.__name__} returned nothing")
    np.save(folder / "expected.npy", _convert(result, np.dtype(case["output"]["dtype"])))
    return function
