#pragma once
// The structs that the host and the kernels for solids both read. These definitions are the only ones: the
// kernels are compiled with their declarations.
#include <algorithm>
#include <sphagnum/layout.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// A struct of `real4` members. An array of them is an `Array` of reals with one struct in each row, so the
/// host reads and writes it as doubles at either precision. Checkpoints hold those rows as they are: adding
/// or moving a member would keep older ones from resuming.
class SharedStruct {
 public:
  SharedStruct(Scalar real, Layout layout) : real_(real), layout_(std::move(layout)) {}

  std::string declaration() const { return layout_.declaration(); }
  /// The number of reals in one struct.
  std::size_t size() const { return layout_.bytes() / bytes_of(real_); }
  Array make_array(const Device& device, std::size_t structs) const {
    return {device, real_, structs, static_cast<int>(size())};
  }
  /// The four reals of a member of the struct `index` among `values`. `part` counts within a member that has
  /// several `real4`.
  std::span<double, 4> member(std::span<double> values, std::size_t index, std::string_view name,
                              std::size_t part = 0) const {
    return values.subspan(index * size() + layout_.offset_of(name) / bytes_of(real_) + 4 * part).first<4>();
  }
  /// Sets the first `real4` of a member.
  void set(std::span<double> values, std::size_t index, std::string_view name, const Vector& vector,
           double w = 0) const {
    std::ranges::copy(std::array{vector[0], vector[1], vector[2], w}, member(values, index, name).begin());
  }
  /// Sets a member that is a matrix, and leaves each row's w.
  void set_rows(std::span<double> values, std::size_t index, std::string_view name,
                const std::array<Vector, 3>& rows) const {
    for (std::size_t row = 0; row < 3; ++row)
      std::ranges::copy(rows.at(row), member(values, index, name, row).begin());
  }

 private:
  Scalar real_;
  Layout layout_;
};

/// Replaces the contents and the size of an array of reals.
inline void write_reals(Array& array, std::span<const double> values) {
  array.resize(values.size() / static_cast<std::size_t>(array.components()));
  array.write_converted(values);
}

/// `Frame`: where a solid is, and how it moves.
SharedStruct frame_struct(Scalar real);
/// `Body`: the state that the kernels integrate, and the body's constants.
SharedStruct body_struct(Scalar real);
/// `Joint`: the constants of a hinge, a slider or a spring.
SharedStruct joint_struct(Scalar real);
/// `Reading`: what a joint did in the last step.
SharedStruct reading_struct(Scalar real);

/// The parts of a member of `Body` that is a compensated sum.
inline constexpr std::size_t sum_value = 0;
inline constexpr std::size_t sum_remainder = 1;

}  // namespace sphagnum
