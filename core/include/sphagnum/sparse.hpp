#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum {

/// How a block of vectors lies in an array.
enum class Order {
  /// Each vector is a component, as in a field.
  row_major,
  /// The array has one component, and holds the vectors one after another.
  column_major
};

/// A matrix in compressed sparse rows (CSR). Row `r` has the entries from `offsets[r]` to before
/// `offsets[r + 1]` of `columns` and `values`, in any order. Entries in one place add up.
class SparseMatrix {
 public:
  /// `offsets` and `columns` are of `uint32`. Waits, and throws if the arrays do not describe such a matrix.
  SparseMatrix(Array offsets, Array columns, Array values, std::size_t column_count);

  std::size_t row_count() const { return offsets_.size() - 1; }
  std::size_t column_count() const { return column_count_; }
  const Array& offsets() const { return offsets_; }
  const Array& columns() const { return columns_; }
  const Array& values() const { return values_; }

  /// The product with a vector or a block of vectors, of the values' type. It only queues work, and has the
  /// same bits in every order.
  Array multiply(const Array& vectors, Order input = Order::row_major, Order output = Order::row_major) const;

 private:
  Array offsets_;
  Array columns_;
  Array values_;
  std::size_t column_count_;
};

}  // namespace sphagnum
