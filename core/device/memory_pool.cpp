#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/error.hpp>

#include "state.hpp"

namespace sphagnum {

std::unique_ptr<Array::Memory> MemoryPool::acquire(Device::State& device, std::size_t bytes) {
  // Sixteen sizes an octave waste at most 6 %, and let arrays of nearly one size share buffers.
  const std::size_t grain = std::max<std::size_t>(std::bit_floor(bytes) / 16, 1024);
  const std::size_t largest = device.info.largest_buffer_bytes;
  const std::size_t rounded = (bytes + grain - 1) / grain * grain;
  bytes = bytes <= largest ? std::min(rounded, largest) : rounded;
  // The newest is the likeliest to be in a cache.
  for (auto idle = idle_.rbegin(); idle != idle_.rend(); ++idle) {
    if ((*idle)->bytes < bytes || (*idle)->bytes > bytes + bytes / 4) continue;
    auto memory = std::move(*idle);
    idle_.erase(std::next(idle).base());
    idle_bytes_ -= memory->bytes;
    return memory;
  }
  // A growing array will not come back for the buffers that it has outgrown.
  std::erase_if(idle_, [&](const auto& memory) {
    const bool is_outgrown = memory->bytes < bytes && memory->bytes > bytes - bytes / 5;
    if (is_outgrown) forget(*memory);
    return is_outgrown;
  });
  // Other sizes that are no longer asked for must not pile up, nor stand in the way of one that is.
  const std::size_t allowance = std::max<std::size_t>(held_bytes_ / 3, std::size_t{4} << 20U);
  while (!idle_.empty() && (idle_bytes_ > allowance || held_bytes_ + bytes > device.info.memory_bytes)) {
    forget(*idle_.front());
    idle_.erase(idle_.begin());
  }
  if (held_bytes_ + bytes > device.info.memory_bytes) {
    throw Error(
        fmt::format("the device ran out of memory: {} bytes are in use, {} more are needed, and it has {}",
                    held_bytes_, bytes, device.info.memory_bytes));
  }
  cl_int status = CL_SUCCESS;
  auto memory = std::make_unique<Array::Memory>();
  memory->bytes = bytes;
  if (const std::optional<std::size_t> place = device.slab ? device.slab->reserve(bytes) : std::nullopt) {
    memory->slab = &*device.slab;
    memory->place = *place;
    memory->buffer = device.slab->buffer;
  } else {
    memory->buffer = cl::Buffer(device.context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  }
  // The driver is asked even so, since NVIDIA's gives more than it promises.
  if (status != CL_SUCCESS && bytes > largest) {
    throw Error(
        fmt::format("an array needs {} bytes, but {} takes at most {} in one buffer; use fewer particles, "
                    "several ranks or "
                    "another device",
                    bytes, device.info.name, largest));
  }
  check_status(status, fmt::format("allocating {} bytes", bytes));
  held_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, held_bytes_);
  return memory;
}

void MemoryPool::forget(const Array::Memory& idle) {
  idle_bytes_ -= idle.bytes;
  held_bytes_ -= idle.bytes;
}

void MemoryPool::release(std::unique_ptr<Array::Memory> memory) {
  if (!memory) return;
  // Each sub-buffer slows all launches that take the slab.
  if (memory->slab != nullptr) memory->drop_views();
  idle_bytes_ += memory->bytes;
  idle_.push_back(std::move(memory));
}

}  // namespace sphagnum
