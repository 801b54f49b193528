// Sparse products. A sum by cell is one: its matrix has a row for each cell and a column for each value.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/sparse.hpp>

#include "embedded/kernels/core/algorithm/sparse.cl.hpp"
#include "group.hpp"

namespace sphagnum {
namespace {

GroupKernel sparse_kernel(const Array& values, const std::string& name) {
  return {values.device(), {embedded::sparse_cl}, name, {}, values.scalar()};
}

/// Where the elements of a block of vectors lie.
struct BlockStrides {
  BlockStrides(Order order, std::size_t rows, std::size_t vectors)
      : row(order == Order::row_major ? vectors : 1), vector(order == Order::row_major ? 1 : rows) {}
  std::size_t row;
  std::size_t vector;
};

/// With no `values`, every entry is 1.
Array sparse_product(const Array& offsets, const Array& columns, const Array* values, const Array& vectors,
                     std::size_t vector_count, BlockStrides input, Order output) {
  const Device& device = vectors.device();
  const std::size_t rows = offsets.size() - 1;
  Array result = output == Order::row_major
                     ? Array(device, vectors.scalar(), rows, static_cast<int>(vector_count))
                     : Array(device, vectors.scalar(), rows * vector_count);
  if (result.empty()) return result;
  // On a GPU a team of work-items shares a row. Its size sets the order of the sum, so only the matrix
  // and the device decide.
  const std::size_t mean_entries = std::max<std::size_t>(columns.size() / rows, 1);
  const GroupKernel multiply = sparse_kernel(vectors, "multiply");
  const std::size_t team_size =
      std::clamp<std::size_t>(std::bit_floor(mean_entries / 4), 1, multiply.group_size());
  const std::size_t group_rows =
      device.uses_vectors() ? 8192 / mean_entries + 1 : multiply.group_size() / team_size;
  const Chunks chunks(rows, group_rows, Chunks::any_count);
  const BlockStrides result_strides(output, rows, vector_count);
  multiply.launch(chunks.count, {{"size", rows},
                                 {"chunk_size", chunks.size},
                                 {"offsets", offsets},
                                 {"columns", columns},
                                 {"has_values", values != nullptr},
                                 {"values", values != nullptr ? *values : vectors},
                                 {"vector_count", vector_count},
                                 {"input", vectors},
                                 {"input_row_stride", input.row},
                                 {"input_vector_stride", input.vector},
                                 {"output", result},
                                 {"output_row_stride", result_strides.row},
                                 {"output_vector_stride", result_strides.vector}});
  return result;
}

Array cell_sums(const Array& cells, std::size_t cell_count, const Array& values, const Array* weights) {
  if (cells.size() != values.size()) {
    throw Error(fmt::format("sum_by_cell: there are {} values but {} cells", values.size(), cells.size()));
  }
  expect_indices_below(cells, cell_count, "sum_by_cell: the cells");
  const Chunks chunks(cells.device(), cell_count + 1);
  Array sorted_cells = cells.copy();
  const Array order = sort_by_key(sorted_cells, std::max(static_cast<int>(std::bit_width(cell_count)), 1));
  const Array offsets(cells.device(), Scalar::uint32, cell_count + 1);
  sparse_kernel(values, "find_offsets")
      .launch(chunks.count, {{"size", offsets.size()},
                             {"chunk_size", chunks.size},
                             {"entries", cells.size()},
                             {"sorted_rows", sorted_cells},
                             {"offsets", offsets}});
  const Array sorted_weights =
      weights != nullptr ? gather(*weights, order) : Array(cells.device(), values.scalar());
  const auto components = static_cast<std::size_t>(values.components());
  return sparse_product(offsets, order, weights != nullptr ? &sorted_weights : nullptr, values, components,
                        {Order::row_major, values.size(), components}, Order::row_major);
}

void expect_offsets(const Array& offsets, const Array& values) {
  expect_indices(offsets, "a sparse matrix's offsets");
  if (offsets.empty()) throw Error("a sparse matrix needs one more offset than it has rows, but has none");
  constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  const Chunks chunks(offsets.device(), offsets.size());
  const Array first_fault(offsets.device(), std::vector{none});
  sparse_kernel(values, "check_offsets")
      .launch(chunks.count, {{"size", offsets.size()},
                             {"chunk_size", chunks.size},
                             {"entries", values.size()},
                             {"offsets", offsets},
                             {"first_fault", first_fault}});
  const std::uint32_t row = first_fault.read<std::uint32_t>()[0];
  if (row == none) return;
  throw Error(fmt::format("a sparse matrix's offsets must rise from 0 to its {} entries, but offset {} is {}",
                          values.size(), row, offsets.read<std::uint32_t>(row, 1)[0]));
}

}  // namespace

SparseMatrix::SparseMatrix(Array offsets, Array columns, Array values, std::size_t column_count)
    : offsets_(std::move(offsets)),
      columns_(std::move(columns)),
      values_(std::move(values)),
      column_count_(column_count) {
  expect_one_component(values_, "a sparse matrix's values");
  if (columns_.size() != values_.size()) {
    throw Error(
        fmt::format("a sparse matrix has {} values but {} column indices", values_.size(), columns_.size()));
  }
  expect_offsets(offsets_, values_);
  expect_indices_below(columns_, column_count, "a sparse matrix's columns");
}

Array SparseMatrix::multiply(const Array& vectors, Order input, Order output) const {
  if (vectors.scalar() != values_.scalar()) {
    throw Error(fmt::format("a sparse matrix of {} cannot multiply vectors of {}", name_of(values_.scalar()),
                            name_of(vectors.scalar())));
  }
  std::size_t count = vectors.components();
  std::size_t rows_needed = column_count_;
  if (input == Order::column_major) {
    expect_one_component(vectors, "a column-major block of vectors");
    if (column_count_ > 0) count = std::max<std::size_t>(vectors.size() / column_count_, 1);
    rows_needed *= count;
  }
  if (vectors.size() != rows_needed) {
    throw Error(fmt::format("a sparse matrix of {} columns cannot multiply an array of {} rows",
                            column_count_, vectors.size()));
  }
  return sparse_product(offsets_, columns_, &values_, vectors, count, {input, column_count_, count}, output);
}

Array sum_by_cell(const Array& cells, std::size_t cell_count, const Array& values) {
  return cell_sums(cells, cell_count, values, nullptr);
}

Array sum_by_cell(const Array& cells, std::size_t cell_count, const Array& values, const Array& weights) {
  expect_one_component(weights, "sum_by_cell: the weights");
  if (weights.size() != values.size() || weights.scalar() != values.scalar()) {
    throw Error(fmt::format("sum_by_cell: {} weights of {} do not match {} values of {}", weights.size(),
                            name_of(weights.scalar()), values.size(), name_of(values.scalar())));
  }
  return cell_sums(cells, cell_count, values, &weights);
}

}  // namespace sphagnum
