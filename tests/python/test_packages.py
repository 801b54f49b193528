"""What can be told of the packages without making them, as tools/try_packages does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import sphagnum

ROOT = Path(__file__).parents[2]

HOST = """
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)
enable_testing()
include(FetchContent)
set(SPHAGNUM_VTK OFF)
FetchContent_Declare(sphagnum SOURCE_DIR [[%s]])
FetchContent_MakeAvailable(sphagnum)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE sphagnum::sphagnum)
sphagnum_add_plugin(plugin host.cpp)
"""


def test_the_command_and_python_find_the_examples(command, tmp_path):
    assert command(tmp_path, "examples") == f"{sphagnum.examples()}\n"
    assert (sphagnum.examples() / "dam_break_2d.yaml").is_file()
    assert command(tmp_path, "--version").strip() == sphagnum.__version__


@pytest.mark.parametrize(
    "line",
    [
        ["-m", "sphagnum", "devices"],
        ["-c", "import sphagnum; sphagnum.KDTree([[0, 0]])"],
    ],
)
def test_with_no_driver_the_error_says_what_to_install(line, tmp_path):
    bare = {name: value for name, value in os.environ.items() if "OCL_ICD" not in name}
    bare["OCL_ICD_VENDORS"] = str(tmp_path)
    done = subprocess.run([sys.executable, *line], env=bare, capture_output=True)
    assert done.returncode == 1
    assert b"install your GPU's driver, or pocl-opencl-icd" in done.stderr


def test_a_host_that_adds_the_sources_gets_only_the_libraries(tmp_path):
    def output(line):
        return subprocess.check_output(line.split(), cwd=tmp_path, text=True)

    (tmp_path / "CMakeLists.txt").write_text(HOST % ROOT)
    (tmp_path / "host.cpp").touch()
    unwanted = ("VTK", "tinyobjloader", "CLI11", "spdlog", "Catch2", "Python")
    output(
        "cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_BUILD_TYPE= "
        + " ".join(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in unwanted)
        + " --no-warn-unused-cli"
    )
    cache = output("cmake -N -L build")
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    for option in ("SPHAGNUM_TESTS", "SPHAGNUM_PYTHON", "SPHAGNUM_WARNINGS", "CPACK"):
        assert option not in cache
    assert "Total Tests: 0" in output("ctest --test-dir build -N")
    assert "Installing" not in output("cmake --install build --prefix installed")
    commands = json.loads((tmp_path / "build/compile_commands.json").read_text())
    own = [
        entry["command"] for entry in commands if entry["file"].endswith("/host.cpp")
    ]
    assert own and not any(" -W" in line or "-isystem" in line for line in own)
