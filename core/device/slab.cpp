#include "slab.hpp"

#include <algorithm>

#include "embedded/kernels/core/device/slab.cl.hpp"
#include "state.hpp"

namespace sphagnum {

std::optional<std::size_t> Slab::reserve(std::size_t bytes) {
  if (bytes > largest_) return {};
  bytes = aligned(bytes);
  const auto gap =
      std::ranges::find_if(gaps_, [&](const auto& range) { return range.second - range.first >= bytes; });
  if (gap == gaps_.end()) return {};
  const std::size_t place = gap->second -= bytes;
  if (place == gap->first) gaps_.erase(gap);
  return place;
}

void Slab::release(std::size_t place, std::size_t bytes) {
  std::size_t end = place + aligned(bytes);
  if (const auto after = gaps_.extract(end)) end = after.mapped();
  const auto next = gaps_.lower_bound(place);
  if (next != gaps_.begin() && std::prev(next)->second == place) place = std::prev(next)->first;
  gaps_[place] = end;
}

Array::Memory::~Memory() {
  if (slab != nullptr) slab->release(place, bytes);
}

const cl::Buffer& Array::Memory::as_argument() {
  if (slab == nullptr) return buffer;
  if (part() != nullptr) return part;
  const cl_buffer_region region{place, bytes};
  cl_int status = CL_SUCCESS;
  part = buffer.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check_status(status, "making a sub-buffer");
  return part;
}

void Array::Memory::leave_slab(const Device::State& device) {
  if (slab == nullptr) return;
  cl_int status = CL_SUCCESS;
  cl::Buffer own(device.context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  check_status(status, "allocating a buffer");
  check_status(device.queue.enqueueCopyBuffer(buffer, own, place, 0, bytes), "copying an array");
  buffer = std::move(own);
  part = cl::Buffer();
  std::exchange(slab, nullptr)->release(std::exchange(place, 0), bytes);
}

Source slab_macros(const Device& device, bool is_wanted) {
  static const std::array<std::string, 2> texts{
      "#define USES_SLAB 0\n" + std::string(embedded::slab_cl.text),
      "#define USES_SLAB 1\n" + std::string(embedded::slab_cl.text)};
  return {embedded::slab_cl.name, texts.at(is_wanted && device.state().slab ? 1 : 0)};
}

}  // namespace sphagnum
