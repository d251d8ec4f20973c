"""What the rewriter makes of each program in pinned/ must be the text that lies beside it.

After a change that is meant to alter it, run this with CLVET_REPIN=1, and read the difference.
"""

import os
import subprocess
from pathlib import Path

import pytest

PINNED = Path(__file__).parent / "pinned"


def rewritten(path):
    """A first line that is a comment holds the program's build options."""
    first = path.read_text().splitlines()[0]
    options = first[3:] if first.startswith("// ") else ""
    tool = Path(os.environ["CLVET"]).with_name("show_rewritten")
    ran = subprocess.run([tool, path, options], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.mark.parametrize("name", sorted(path.stem for path in PINNED.glob("*.cl")))
def test_the_rewriter_gives_the_pinned_text(name):
    text = rewritten(PINNED / f"{name}.cl")
    pinned = PINNED / f"{name}.txt"
    if os.environ.get("CLVET_REPIN"):
        pinned.write_text(text)
    assert text == pinned.read_text()
