#pragma once
#include <bit>
#include <cstdint>
#include <span>
#include <sphagnum/device.hpp>
#include <type_traits>

namespace sphagnum {

enum class Scalar { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

template <class T>
  requires std::is_arithmetic_v<T>
constexpr Scalar scalar_of =
    std::is_floating_point_v<T>
        ? (sizeof(T) == 4 ? Scalar::float32 : Scalar::float64)
        : static_cast<Scalar>(2 * std::countr_zero(sizeof(T)) + (std::is_unsigned_v<T> ? 1 : 0));

std::size_t bytes_of(Scalar scalar);
/// The type's name in OpenCL C, such as `uint`.
std::string name_of(Scalar scalar);
constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::float32; }

/// Calls `visitor` with a zero of the host type that matches `scalar`.
template <class Visitor>
auto visit_scalar(Scalar scalar, const Visitor& visitor) {
  switch (scalar) {
    case Scalar::int8: return visitor(std::int8_t{});
    case Scalar::uint8: return visitor(std::uint8_t{});
    case Scalar::int16: return visitor(std::int16_t{});
    case Scalar::uint16: return visitor(std::uint16_t{});
    case Scalar::int32: return visitor(std::int32_t{});
    case Scalar::uint32: return visitor(std::uint32_t{});
    case Scalar::int64: return visitor(std::int64_t{});
    case Scalar::uint64: return visitor(std::uint64_t{});
    case Scalar::float32: return visitor(float{});
    default: return visitor(double{});
  }
}

/// A growing array on a device: `size` rows of `components` scalars, row after row with no gaps. It may be
/// empty. Memory comes from the device's pool, so a temporary array costs no allocation.
class Array {
 public:
  /// There is always room for this many rows past the last, so that a kernel may load and store whole
  /// vectors. What they hold means nothing.
  static constexpr std::size_t spare_rows = 32;

  /// The values are undefined.
  Array(Device device, Scalar scalar, std::size_t size = 0, int components = 1);
  template <class T>
  Array(Device device, const std::vector<T>& values, int components = 1)
      : Array(std::move(device), scalar_of<T>, 0, components) {
    write(values);
  }
  Array(Array&& other) noexcept;
  Array& operator=(Array&& other) noexcept;
  ~Array();

  const Device& device() const { return device_; }
  Scalar scalar() const { return scalar_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int components() const { return components_; }
  std::size_t row_bytes() const { return bytes_of(scalar_) * static_cast<std::size_t>(components_); }

  /// Keeps the rows that remain; new rows are undefined. Capacity grows geometrically.
  void resize(std::size_t size);
  /// Sets the rows from `first` on to zero.
  void zero(std::size_t first = 0);
  Array copy() const;

  /// Waits, and returns all values. `T` must be the array's type.
  template <class T>
  std::vector<T> read() const {
    return read<T>(0, size_);
  }
  template <class T>
  std::vector<T> read(std::size_t first, std::size_t rows) const {
    expect(scalar_of<T>, 0);
    std::vector<T> values(rows * static_cast<std::size_t>(components_));
    read_bytes(first, std::as_writable_bytes(std::span(values)));
    return values;
  }
  /// Replaces the contents and the size. `T` must be the array's type.
  template <class T>
  void write(const std::vector<T>& values) {
    expect(scalar_of<T>, values.size());
    resize(values.size() / static_cast<std::size_t>(components_));
    write_bytes(0, std::as_bytes(std::span(values)));
  }
  /// Reads values of any type as doubles.
  std::vector<double> read_converted() const;
  /// Converts doubles to the array's type, and overwrites the rows from `first` on.
  void write_converted(std::span<const double> values, std::size_t first = 0);

  /// Raw transfers that start at row `first`. Both are done with `bytes` when they return.
  void read_bytes(std::size_t first, std::span<std::byte> bytes) const;
  void write_bytes(std::size_t first, std::span<const std::byte> bytes);

  struct Memory;
  /// Internal to the library.
  Memory& memory() const { return *memory_; }

 private:
  void expect(Scalar scalar, std::size_t values) const;
  void expect_range(std::size_t first, std::size_t bytes) const;

  Device device_;
  Scalar scalar_;
  int components_;
  std::size_t size_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace sphagnum
