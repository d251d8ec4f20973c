"""clvet_add_tests(CHECK) runs a project's own test under `clvet check`."""

import subprocess


def test_an_existing_test_is_checked(clvet, host_code):
    clvet.write(
        "CMakeLists.txt",
        f"""
        cmake_minimum_required(VERSION 3.22)
        project(mine NONE)
        enable_testing()
        add_executable(clvet::program IMPORTED)
        set_target_properties(clvet::program PROPERTIES IMPORTED_LOCATION "{clvet.program}")
        include("{clvet.root}/ci/cmake/AddTests.cmake")
        add_test(NAME right.c++ COMMAND "{host_code}" right two_queues)
        add_test(NAME wrong COMMAND "{host_code}" wrong two_queues)
        clvet_add_tests(CHECK right.c++ wrong)
        """,
    )
    subprocess.run(["cmake", "-S", ".", "-B", "b"], cwd=clvet.folder, check=True)
    ctest = ["ctest", "--test-dir", "b", "-L", "check", "--output-on-failure"]
    out = subprocess.run(ctest, cwd=clvet.folder, capture_output=True, text=True).stdout
    assert "1 tests failed out of 2" in out, out
    assert "FAIL wrong/host-code/default\n  host-race" in out, out
