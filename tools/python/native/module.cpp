#include <sphagnum/simulation.hpp>

#include "bindings.hpp"
#include "without_gil.hpp"

namespace sphagnum::python {
namespace {

py::buffer_info view_of(Rows& rows) {
  const std::size_t size = bytes_of(rows.scalar);
  const std::size_t row_bytes = size * rows.components;
  const std::string format =
      visit_scalar(rows.scalar, [](auto zero) { return py::format_descriptor<decltype(zero)>::format(); });
  return {rows.bytes.data(),
          static_cast<py::ssize_t>(size),
          format,
          2,
          {rows.bytes.size() / row_bytes, rows.components},
          {row_bytes, size}};
}

void bind_errors(py::module_& module) {
  const py::handle error = py::register_exception<Error>(module, "Error", PyExc_RuntimeError);
  const py::handle input_error = py::register_exception<InputError>(
      module, "InputError", py::make_tuple(error, py::handle(PyExc_ValueError)));
  error.doc() = "A run or a call failed.";
  input_error.doc() = "What the caller gave is wrong. The message says where, what, and how to mend it.";
  for (const py::handle type : {error, input_error}) type.attr("__module__") = "sphagnum";
}

py::list list_devices() {
  py::list devices;
  for (const DeviceInfo& device : Device::list()) {
    devices.append(py::make_tuple(device.name, device.platform, device.driver, device.is_cpu, device.is_gpu,
                                  device.has_double, device.compute_units, device.memory_bytes));
  }
  return devices;
}

}  // namespace

Rows::Rows(const Array& array)
    : scalar(array.scalar()),
      components(static_cast<std::size_t>(array.components())),
      bytes(array.size() * array.row_bytes()) {
  array.read_bytes(0, bytes);
}

}  // namespace sphagnum::python

PYBIND11_MODULE(_native, module) {
  using namespace sphagnum::python;
  module.attr("version") = sphagnum::version();
  module.def("devices", list_devices);
  module.def("send_threads_out", send_threads_out);
  py::class_<Rows>(module, "Rows", py::buffer_protocol()).def_buffer(view_of);
  bind_errors(module);
  bind_services(module);
  bind_simulation(module);
  bind_toolkit(module);
}
