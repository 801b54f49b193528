#pragma once
// Internal to the library.
#include <sphagnum/group.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// A host copy of a field of vectors, with the values of `Field::read_vectors`. It keeps the field's own
/// precision, and a single row if the field is uniform, so it takes half the memory or none.
class HostVectors {
 public:
  explicit HostVectors(const Field& field);

  std::size_t size() const { return size_; }
  Vector operator[](std::size_t index) const {
    return singles_.empty() ? row_at(&doubles_[index * stride_]) : row_at(&singles_[index * stride_]);
  }

 private:
  template <class Real>
  Vector row_at(const Real* row) const {
    return {row[0], row[1], width_ == 3 ? row[2] : 0};
  }

  std::size_t size_ = 0;
  std::size_t width_;
  /// Zero if all share one row.
  std::size_t stride_ = 0;
  std::vector<float> singles_;
  std::vector<double> doubles_;
};

}  // namespace sphagnum
