"""What `cmake --install` and the .deb give."""

import json
import shlex
import sys

from outside import PROGRAM, call


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_the_deb_holds_what_is_installed(installed, unpacked):
    assert files_under(unpacked) == files_under(installed)
    assert {"include/clvet/clvet.h", "include/clvet/interval.h"} <= files_under(installed)


def test_the_deb_names_what_it_needs(deb, unpacked):
    field = {
        name: call("dpkg-deb", "--field", deb, name).strip()
        for name in ("Version", "Maintainer", "Depends", "Recommends")
    }
    assert call(unpacked / "bin/clvet", "--version").split() == ["clvet", field["Version"]]
    assert field["Maintainer"] == "clvet maintainers"
    assert all(
        name in field["Depends"] for name in ("libc6", "libopencl", "clang", "python3-jinja2")
    )
    assert "oclgrind" in field["Recommends"]


def test_an_example_is_audited_and_reported(prefix, tmp_path):
    clvet = tmp_path / "clvet"
    clvet.symlink_to(prefix / "bin/clvet")
    suite = prefix / "share/doc/clvet/examples/scan/scan.yaml"

    call(clvet, "audit", suite, "--case", "*n=10,*", "--results", "r.jsonl", cwd=tmp_path)
    call(clvet, "report", "r.jsonl", "--html", "r.html", cwd=tmp_path)
    assert "any-operator" in (tmp_path / "r.html").read_text()


def test_capture_finds_its_layer(prefix, tmp_path):
    script = (
        "import pyopencl as cl, pyopencl.array as array\n"
        "queue = cl.CommandQueue(cl.create_some_context(interactive=False))\n"
        "array.arange(queue, 9, dtype='int32').get()"
    )
    call(
        prefix / "bin/clvet", "capture", "--out", tmp_path / "c", "--", sys.executable, "-c", script
    )
    assert "kernel: arange" in (tmp_path / "c/suite.yaml").read_text()


def test_schemas(prefix):
    for name, options in (("suite", []), ("waivers", ["--waivers"])):
        shipped = json.loads((prefix / f"share/clvet/{name}.schema.json").read_text())
        assert shipped == json.loads(call(prefix / "bin/clvet", "schema", *options))


def test_pkg_config(prefix, tmp_path):
    (file,) = prefix.rglob("clvet.pc")
    env = {"PKG_CONFIG_PATH": str(file.parent)}
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "clvet", env=env))

    (tmp_path / "main.c").write_text(PROGRAM)
    call("cc", "main.c", *flags, cwd=tmp_path)
    assert call(tmp_path / "a.out") == "CL_INVALID_VALUE\n"
