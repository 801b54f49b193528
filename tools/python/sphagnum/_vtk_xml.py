"""The VTK XML files that a run writes: uncompressed, and inline or appended raw."""

import base64
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from ._arrays import Array


class VtkFile:
    """Raises ValueError, LookupError or SyntaxError where a file is not as expected."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        # What is appended is not XML, and starts after an underscore.
        appended = content.find(b"<AppendedData")
        if appended >= 0:
            start = content.index(b"_", appended) + 1
            self._appended = memoryview(content)[start:]
            content = content[:start] + b"</AppendedData></VTKFile>"
        self._root = fromstring(content)
        if "compressor" in self._root.attrib:
            raise ValueError("it is compressed")
        self.kind = self._root.attrib["type"]
        self.data = child(self._root, self.kind)

    def array(self, element: Element) -> Array:
        """With one axis, or two if it has several components."""
        block: bytes | memoryview
        if element.attrib["format"] == "binary":
            block = base64.b64decode(element.text or "")
        elif element.attrib["format"] == "appended":
            if child(self._root, "AppendedData").get("encoding") != "raw":
                raise ValueError("its appended data is not raw")
            block = self._appended[int(element.attrib["offset"]) :]
        else:
            raise ValueError("its arrays are not binary")
        header = self._type(self._root.get("header_type", "UInt32"))
        size = int(np.frombuffer(block, header, 1)[0])
        if header.itemsize + size > len(block):
            raise ValueError("it is cut short")
        scalar = self._type(element.attrib["type"])
        values = np.frombuffer(block, scalar, size // scalar.itemsize, header.itemsize)
        values = values.astype(scalar.newbyteorder("="))
        components = int(element.get("NumberOfComponents", 1))
        return values if components == 1 else values.reshape(-1, components)

    def arrays(self, piece: Element, section: str) -> dict[str, Array]:
        elements = piece.iterfind(f"{section}/DataArray")
        return {element.get("Name", ""): self.array(element) for element in elements}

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
