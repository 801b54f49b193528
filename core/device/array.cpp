#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/error.hpp>

#include "state.hpp"

namespace sphagnum {
namespace {

void copy_bytes(const Device& device, const Array::Memory& from, const Array::Memory& to, std::size_t bytes) {
  if (bytes == 0) return;
  check_status(device.state().queue.enqueueCopyBuffer(from.buffer, to.buffer, from.place, to.place, bytes),
               "copying an array");
}

}  // namespace

std::size_t bytes_of(Scalar scalar) {
  return visit_scalar(scalar, [](auto zero) { return sizeof zero; });
}

std::string name_of(Scalar scalar) {
  constexpr std::array names{"char", "uchar", "short", "ushort", "int",
                             "uint", "long",  "ulong", "float",  "double"};
  return names.at(static_cast<std::size_t>(scalar));
}

Array::Array(Device device, Scalar scalar, std::size_t size, int components)
    : device_(std::move(device)), scalar_(scalar), components_(components), size_(size) {
  if (components < 1) throw Error(fmt::format("an array cannot have {} components", components));
  memory_ = device_.state().pool.acquire(device_.state(), (size + spare_rows) * row_bytes());
}

// The device is copied, not moved, so that a moved-from array can still be assigned to and destroyed.
Array::Array(Array&& other) noexcept
    : device_(other.device_),  // NOLINT(performance-move-constructor-init)
      scalar_(other.scalar_),
      components_(other.components_),
      size_(std::exchange(other.size_, 0)),
      memory_(std::move(other.memory_)) {}

Array& Array::operator=(Array&& other) noexcept {
  if (this == &other) return *this;
  device_.state().pool.release(std::move(memory_));
  device_ = other.device_;
  scalar_ = other.scalar_;
  components_ = other.components_;
  size_ = std::exchange(other.size_, 0);
  memory_ = std::move(other.memory_);
  return *this;
}

Array::~Array() { device_.state().pool.release(std::move(memory_)); }

void Array::resize(std::size_t size) {
  if ((size + spare_rows) * row_bytes() > memory_->bytes) {
    // Room to grow must not push an array that fits the largest buffer beyond it.
    const std::size_t most_rows = device_.info().largest_buffer_bytes / row_bytes();
    const std::size_t roomy = size_ + size_ / 2;
    const bool is_capped = size + spare_rows <= most_rows && roomy + spare_rows > most_rows;
    Array larger(device_, scalar_, is_capped ? most_rows - spare_rows : std::max(size, roomy), components_);
    copy_bytes(device_, *memory_, *larger.memory_, size_ * row_bytes());
    std::swap(memory_, larger.memory_);
  }
  size_ = size;
}

void Array::zero(std::size_t first) {
  if (first >= size_) return;
  const auto fill = [&](auto pattern) {
    return device_.state().queue.enqueueFillBuffer(
        memory_->buffer, pattern, memory_->place + first * row_bytes(), (size_ - first) * row_bytes());
  };
  check_status(visit_scalar(scalar_, fill), "clearing an array");
}

Array Array::copy() const {
  Array result(device_, scalar_, size_, components_);
  copy_bytes(device_, *memory_, *result.memory_, size_ * row_bytes());
  return result;
}

std::vector<double> Array::read_converted() const {
  return visit_scalar(scalar_, [&](auto zero) {
    const auto values = read<decltype(zero)>();
    return std::vector<double>(values.begin(), values.end());
  });
}

void Array::write_converted(std::span<const double> values, std::size_t first) {
  visit_scalar(scalar_, [&](auto zero) {
    const std::vector<decltype(zero)> converted(values.begin(), values.end());
    write_bytes(first, std::as_bytes(std::span(converted)));
  });
}

void Array::read_bytes(std::size_t first, std::span<std::byte> bytes) const {
  expect_range(first, bytes.size());
  if (bytes.empty()) return;
  Device::State& device = device_.state();
  const bool is_staged = bytes.size() <= device.staging.size();
  constexpr std::string_view doing = "running kernels and reading their results";
  // NVIDIA's driver ends a wait for the queue sooner than one for a read.
  check_status(device.queue.enqueueReadBuffer(memory_->buffer, is_staged ? CL_FALSE : CL_TRUE,
                                              memory_->place + first * row_bytes(), bytes.size(),
                                              is_staged ? device.staging.data() : bytes.data()),
               doing);
  if (is_staged) {
    check_status(device.queue.finish(), doing);
    std::copy_n(device.staging.data(), bytes.size(), bytes.begin());
  }
  device.note_drained();
}

void Array::write_bytes(std::size_t first, std::span<const std::byte> bytes) {
  expect_range(first, bytes.size());
  if (bytes.empty()) return;
  Device::State& device = device_.state();
  const std::span<std::byte> room = device.upload_staging.subspan(device.uploading);
  const bool is_staged = bytes.size() <= room.size();
  if (is_staged) {
    std::ranges::copy(bytes, room.begin());
    device.uploading += bytes.size();
  }
  check_status(device.queue.enqueueWriteBuffer(memory_->buffer, is_staged ? CL_FALSE : CL_TRUE,
                                               memory_->place + first * row_bytes(), bytes.size(),
                                               is_staged ? room.data() : bytes.data()),
               "writing an array");
}

void Array::expect(Scalar scalar, std::size_t values) const {
  if (scalar != scalar_) {
    throw Error(fmt::format("an array of {} was used as one of {}", name_of(scalar_), name_of(scalar)));
  }
  if (values % static_cast<std::size_t>(components_) != 0) {
    throw Error(fmt::format("{} values do not make whole rows of {}", values, components_));
  }
}

void Array::expect_range(std::size_t first, std::size_t bytes) const {
  if (first > size_ || bytes > (size_ - first) * row_bytes()) {
    throw Error(fmt::format("{} bytes from row {} do not fit an array of {} rows", bytes, first, size_));
  }
}

}  // namespace sphagnum
