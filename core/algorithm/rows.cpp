#include "rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/internal/launching.hpp>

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
  const std::size_t words = launch_sizes(array.device()).gather_words;
  return {array.size(), std::max<std::size_t>(words / words_in_row(array), 1), Chunks::any_count};
}

/// The moves of one launch; rows.cl has as many parameters.
constexpr std::size_t move_slots = 16;

/// For each slot, those of its two arrays.
const std::array<std::array<std::string, 2>, move_slots>& slot_names() {
  static const auto names = [] {
    std::array<std::array<std::string, 2>, move_slots> all;
    for (std::size_t k = 0; k < move_slots; ++k)
      all.at(k) = {fmt::format("from_{:x}", k), fmt::format("to_{:x}", k)};
    return all;
  }();
  return names;
}

}  // namespace

void move_rows(std::span<const RowMove> moves, const Array* indices, std::size_t first) {
  if (moves.empty() || moves[0].to->size() == first) return;
  const std::size_t rows = moves[0].to->size() - first;
  // A row has two words or so.
  const Chunks chunks(rows, launch_sizes(moves[0].to->device()).gather_words / 2, Chunks::any_count);
  const GroupKernel kernel = row_kernel(*moves[0].to, "move_rows");
  for (std::size_t done = 0; done < moves.size(); done += move_slots) {
    const std::size_t slots = std::min(move_slots, moves.size() - done);
    std::vector<Argument> arguments{{"size", rows},
                                    {"chunk_size", chunks.size},
                                    {"slots", slots},
                                    {"first", first},
                                    optional_array("indices", indices)};
    std::vector<double> widths(move_slots);
    std::uint32_t copies = 0;
    for (std::size_t k = 0; k < move_slots; ++k) {
      const RowMove move = k < slots ? moves[done + k] : RowMove{};
      arguments.push_back(optional_array(slot_names().at(k)[0], move.from));
      arguments.push_back(optional_array(slot_names().at(k)[1], move.to));
      if (move.to != nullptr) widths[k] = static_cast<double>(words_in_row(*move.to));
      if (move.from != nullptr) copies |= 1U << k;
    }
    arguments.insert(arguments.end(), {{"widths", std::move(widths)}, {"copies", copies}});
    kernel.launch(chunks.count * slots, arguments);
  }
}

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
