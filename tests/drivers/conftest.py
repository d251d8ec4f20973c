import os
import subprocess

import pytest


@pytest.fixture
def run_reproducer():
    """Builds a short reproducer. Returns its exit status as it is, and under Oclgrind."""

    def run(folder, env=None):
        assert len((folder / "repro.c").read_text().splitlines()) <= 150
        command = ["cc", "-Wall", "-Wextra", "-Werror", "repro.c", "-lOpenCL", "-lm"]
        subprocess.run(command, cwd=folder, check=True)
        plain = {name: value for name, value in os.environ.items() if "POCL_WORK" not in name}
        plain.update(env or {})
        return tuple(
            subprocess.run([*wrapper, "./a.out"], cwd=folder, env=plain, check=False).returncode
            for wrapper in ([], ["oclgrind"])
        )

    return run
