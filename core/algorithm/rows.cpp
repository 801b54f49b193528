#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>

#include "embedded/kernels/core/algorithm/rows.cl.hpp"
#include "group.hpp"

namespace sphagnum {
namespace {

Scalar word_of(const Array& array) { return array.row_bytes() % 4 == 0 ? Scalar::uint32 : Scalar::uint8; }

std::size_t words_in_row(const Array& array) { return array.row_bytes() / bytes_of(word_of(array)); }

GroupKernel row_kernel(const Array& array, const std::string& name) {
  return {array.device(), {embedded::rows_cl}, name, {{"word", name_of(word_of(array))}}};
}

/// Chunks of about the same number of words, however long a row is. Nothing is summed, so there may be many.
Chunks row_chunks(const Array& array) {
  const std::size_t words = array.device().uses_vectors() ? 16384 : 2048;
  return {array.size(), std::max<std::size_t>(words / words_in_row(array), 1), Chunks::any_count};
}

}  // namespace

Array sequence(const Device& device, std::size_t size) {
  const Chunks chunks(device, size);
  Array indices(device, Scalar::uint32, size);
  if (size == 0) return indices;
  row_kernel(indices, "sequence")
      .launch(chunks.count, {{"size", size}, {"chunk_size", chunks.size}, {"indices", indices}});
  return indices;
}

Array gather(const Array& values, const Array& indices) {
  expect_indices(indices, "gather: the indices");
  Array result(values.device(), values.scalar(), indices.size(), values.components());
  if (result.empty()) return result;
  const Chunks chunks = row_chunks(result);
  row_kernel(values, "gather")
      .launch(chunks.count, {{"size", indices.size()},
                             {"chunk_size", chunks.size},
                             {"words", words_in_row(values)},
                             {"values", values},
                             {"indices", indices},
                             {"result", result}});
  return result;
}

Array take(const Array& values, const Array& indices) {
  expect_indices_below(indices, values.size(), "take: the indices");
  return gather(values, indices);
}

void scatter(const Array& values, const Array& indices, Array& target) {
  if (values.scalar() != target.scalar() || values.components() != target.components()) {
    throw Error(fmt::format("scatter: rows of {} {} do not fit a target with rows of {} {}",
                            values.components(), name_of(values.scalar()), target.components(),
                            name_of(target.scalar())));
  }
  if (values.size() != indices.size()) {
    throw Error(fmt::format("scatter: there are {} values but {} indices", values.size(), indices.size()));
  }
  if (&target == &values || &target == &indices) {
    throw Error("scatter: the target must not also be the values or the indices; pass a copy of those");
  }
  expect_indices_below(indices, target.size(), "scatter: the indices");
  if (values.empty()) return;
  const Chunks chunks = row_chunks(values);
  Array winners(target.device(), Scalar::uint32, target.size());
  winners.zero();
  row_kernel(values, "find_winners")
      .launch(
          chunks.count,
          {{"size", values.size()}, {"chunk_size", chunks.size}, {"indices", indices}, {"winners", winners}});
  row_kernel(values, "scatter")
      .launch(chunks.count, {{"size", values.size()},
                             {"chunk_size", chunks.size},
                             {"words", words_in_row(values)},
                             {"values", values},
                             {"indices", indices},
                             {"winners", winners},
                             {"target", target}});
}

}  // namespace sphagnum
