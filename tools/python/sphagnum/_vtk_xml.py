"""The VTK XML files that a run writes: uncompressed, and inline or appended raw."""

import mmap
import re
from binascii import a2b_base64
from collections.abc import Container, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from ._arrays import Array

_ROOT = re.compile(rb"<VTKFile\b[^>]*>")
# What is appended is not XML, and starts after an underscore.
_START_OF_DATA = re.compile(
    rb'<DataArray [^>]*format="binary"[^>]*>\s*|(?P<appended><AppendedData[^>]*>\s*_)'
)


class VtkFile:
    """Raises ValueError, LookupError or SyntaxError where a file is not as expected."""

    def __init__(self, path: Path) -> None:
        # A frame may take gigabytes, of which only the arrays asked for are read.
        with path.open("rb") as file:
            self._content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        opening = _ROOT.search(self._content)
        if opening is None:
            raise ValueError("it has no VTKFile")
        self._root = fromstring(opening[0] + b"</VTKFile>")
        if "compressor" in self._root.attrib:
            raise ValueError("it is compressed")
        self._header = self._type(self._root.get("header_type", "UInt32"))
        self._root = fromstring(b"".join(self._markup()))
        self.kind = self._root.attrib["type"]
        self.data = child(self._root, self.kind)

    def _markup(self) -> Iterator[bytes]:
        """The XML, with the start and end of each inline array in place of its text."""
        content, done = self._content, 0
        while found := _START_OF_DATA.search(content, done):
            start = found.end()
            yield content[done:start]
            if found["appended"]:
                self._appended = memoryview(content)[start:]
                yield b"</AppendedData></VTKFile>"
                return
            # Base64 has four letters for three bytes, and the first twelve hold the size.
            size = np.frombuffer(
                a2b_base64(content[start : start + 12]), self._header, 1
            )[0]
            done = content.find(b"<", min(start + int(size) // 3 * 4, len(content)))
            if done < 0:
                raise ValueError("it is cut short")
            yield b"%d %d" % (start, done)
        yield content[done:]

    def array(self, element: Element) -> Array:
        """With one axis, or two if it has several components."""
        block: bytes | memoryview
        if element.attrib["format"] == "binary":
            start, end = map(int, (element.text or "").split())
            block = a2b_base64(memoryview(self._content)[start:end])
        elif element.attrib["format"] == "appended":
            if child(self._root, "AppendedData").get("encoding") != "raw":
                raise ValueError("its appended data is not raw")
            block = self._appended[int(element.attrib["offset"]) :]
        else:
            raise ValueError("its arrays are not binary")
        header = self._header
        size = int(np.frombuffer(block, header, 1)[0])
        if header.itemsize + size > len(block):
            raise ValueError("it is cut short")
        scalar = self._type(element.attrib["type"])
        values = np.frombuffer(block, scalar, size // scalar.itemsize, header.itemsize)
        values = values.astype(scalar.newbyteorder("="))
        components = int(element.get("NumberOfComponents", 1))
        return values if components == 1 else values.reshape(-1, components)

    def arrays(
        self, piece: Element, section: str, names: Container[str] | None = None
    ) -> dict[str, Array]:
        """Those of `names`, or all."""
        return {
            name: self.array(element)
            for element in piece.iterfind(f"{section}/DataArray")
            for name in [element.get("Name", "")]
            if names is None or name in names
        }

    def _type(self, name: str) -> np.dtype[np.generic]:
        is_big = self._root.get("byte_order") == "BigEndian"
        return np.dtype(np.sctypeDict[name.lower()]).newbyteorder(
            ">" if is_big else "<"
        )


def child(parent: Element, path: str) -> Element:
    element = parent.find(path)
    if element is None:
        raise ValueError(f"it has no {path}")
    return element
