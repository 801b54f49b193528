#!/usr/bin/env python3
"""Flips each sign in the built-in term files in turn, and shows which regression scene notices.

Usage, after a build: tools/flip_signs.py [TERM_FILE...]

The library holds the files as plain text, so a flip is one byte in a copy of it, and needs no rebuild.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "build/lib/libsphagnum.so"
# A block of statements: the indented lines below a key that ends in '|'.
STATEMENTS = re.compile(rb"^(?:before|pair|after|start|step):.*\|\n((?:  .*\n)+)", re.M)
# Comments and exponents are matched only to be passed over.
SIGN = re.compile(rb"#.*|\de[-+]\d|([-+])")


def sign_offsets(text: bytes) -> Iterator[int]:
    for block in STATEMENTS.finditer(text):
        for match in SIGN.finditer(text, *block.span(1)):
            if match[1]:
                yield match.start()


def first_failure(library: bytes, scenes: list[Path]) -> Path | None:
    """The first scene that fails its test when the command loads this library."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / LIBRARY.resolve().name).write_bytes(library)
        for name in LIBRARY.parent.glob(LIBRARY.name + "*"):
            if name.is_symlink():
                (Path(folder) / name.name).symlink_to(LIBRARY.resolve().name)
        for scene in scenes:
            result = subprocess.run(
                [ROOT / "build/bin/sphagnum", "test", scene, "--out", folder],
                env=os.environ | {"LD_LIBRARY_PATH": folder},
                capture_output=True,
                check=False,
            )
            if result.returncode == 1:
                return scene
            if result.returncode != 0:
                sys.exit(result.stderr.decode())
    return None


def main() -> int:
    files = [Path(name) for name in sys.argv[1:]] or sorted(
        ROOT.glob("plugins/*/*.yaml")
    )
    scenes = sorted(ROOT.glob("tests/regression/*.yaml"))
    library = LIBRARY.read_bytes()
    if scene := first_failure(library, scenes):
        sys.exit(f"{scene.name} fails with no sign flipped")
    unnoticed = 0
    for file in files:
        text = file.read_bytes()
        if text not in library:
            sys.exit(f"{file} is not in the library as it stands; build first")
        for offset in sign_offsets(text):
            flipped = bytearray(text)
            flipped[offset] ^= ord("+") ^ ord("-")
            scene = first_failure(library.replace(text, flipped), scenes)
            if scene:
                # It is likely to notice the next flip too.
                scenes.insert(0, scenes.pop(scenes.index(scene)))
            else:
                unnoticed += 1
            line = text.count(b"\n", 0, offset) + 1
            column = offset - text.rfind(b"\n", 0, offset)
            verdict = f"fails {scene.name}" if scene else "UNNOTICED"
            print(f"{os.path.relpath(file)}:{line}:{column}: {verdict}", flush=True)
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main())
