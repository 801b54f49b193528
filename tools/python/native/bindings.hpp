#pragma once
// The thin half of the Python package. Arrays cross by the buffer protocol, so one build suits every NumPy,
// and the Python half gives them their shapes and types.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <sphagnum/array.hpp>

namespace sphagnum::python {

namespace py = pybind11;

/// A host's copy of an array, which NumPy views as rows by components.
struct Rows {
  explicit Rows(const Array& array);

  Scalar scalar;
  std::size_t components;
  std::vector<std::byte> bytes;
};

void bind_toolkit(py::module_& module);

}  // namespace sphagnum::python
