#include "slab.hpp"

#include <algorithm>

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

const cl::Image1DBuffer& Array::Memory::as_image(const Device::State& device) {
  if (image() != nullptr) return image;
  constexpr std::size_t texel_bytes = 16;
  cl_int status = CL_SUCCESS;
  image = cl::Image1DBuffer(device.context, CL_MEM_READ_ONLY, cl::ImageFormat(CL_RGBA, CL_UNSIGNED_INT32),
                            std::min(bytes / texel_bytes, device.largest_image), as_argument(), &status);
  check_status(status, "making an image");
  return image;
}

void Array::Memory::drop_views() {
  image = cl::Image1DBuffer();
  part = cl::Buffer();
}

void Array::Memory::leave_slab(const Device::State& device) {
  if (slab == nullptr) return;
  cl_int status = CL_SUCCESS;
  cl::Buffer own(device.context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  check_status(status, "allocating a buffer");
  check_status(device.queue.enqueueCopyBuffer(buffer, own, place, 0, bytes), "copying an array");
  buffer = std::move(own);
  drop_views();
  std::exchange(slab, nullptr)->release(std::exchange(place, 0), bytes);
}

}  // namespace sphagnum
