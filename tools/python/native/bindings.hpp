#pragma once
// The thin half of the Python package. Arrays cross by the buffer protocol, so one build suits every NumPy,
// and the Python half gives them their shapes and types.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <sphagnum/array.hpp>

namespace sphagnum::python {

namespace py = pybind11;

/// A host's copy of an array, which NumPy views as rows by components.
struct Rows {
  explicit Rows(const Array& array);
  template <class T>
  explicit Rows(const std::vector<T>& column)
      : scalar(scalar_of<T>), components(1), bytes(column.size() * sizeof(T)) {
    std::copy_n(std::as_bytes(std::span(column)).data(), bytes.size(), bytes.data());
  }

  Scalar scalar;
  std::size_t components;
  std::vector<std::byte> bytes;
};

void bind_services(py::module_& module);
void bind_simulation(py::module_& module);
void bind_toolkit(py::module_& module);

}  // namespace sphagnum::python
