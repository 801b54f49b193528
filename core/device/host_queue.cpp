#include "driver_guard.hpp"
#include "state.hpp"
// After it, since that chooses the version of OpenCL.
#include <sphagnum/error.hpp>
#include <sphagnum/opencl.hpp>

namespace sphagnum {

Device device_on(cl_command_queue queue, CodeForm form) {
  cl_command_queue_properties properties = 0;
  if (queue == nullptr || clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                                nullptr) != CL_SUCCESS)
    throw InputError({}, "this is no OpenCL queue");
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw InputError({},
                     "the queue must run in order; make it without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  }
  auto state = std::make_shared<Device::State>();
  const DriverGuard guard;
  state->adopt(cl::CommandQueue(queue, true), form);
  return Device(std::move(state));
}

cl_command_queue queue_of(const Device& device) { return device.state().queue(); }

cl_mem buffer_of(const Array& array) {
  // A host could make no sub-buffer of a sub-buffer.
  array.memory().leave_slab(array.device().state());
  return array.memory().buffer();
}

}  // namespace sphagnum
