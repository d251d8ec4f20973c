"""Makes a Python function the reference of a clvet check. See docs/references.md."""

import inspect
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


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
    np.save(folder / "expected.npy", np.asarray(result).astype(case["output"]["dtype"]).ravel())
    return function
