#pragma once
// For a host that uses OpenCL itself. No other header of the library includes OpenCL's.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <sphagnum/array.hpp>

namespace sphagnum {

/// A device that works in the host's queue, and so in its context. It retains them. The queue must be in
/// order, and without profiling there are no timings.
Device device_on(cl_command_queue queue, CodeForm form = CodeForm::automatic);

/// The queue and the buffer stay the library's. Work that the host puts in this queue needs no waiting.
cl_command_queue queue_of(const Device& device);
/// The rows start at its first byte.
cl_mem buffer_of(const Array& array);

}  // namespace sphagnum
