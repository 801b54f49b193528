#include <fmt/format.h>

#include <cmath>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/random.hpp>

#include "embedded/kernels/core/algorithm/philox.cl.hpp"
#include "embedded/kernels/core/algorithm/random.cl.hpp"
#include "group.hpp"

namespace sphagnum {
namespace {

GroupKernel random_kernel(const Array& array, const std::string& name) {
  return {array.device(),
          {embedded::philox_cl, embedded::random_cl},
          name,
          {{"REAL_BYTES", std::to_string(is_real(array.scalar()) ? bytes_of(array.scalar()) : 0)}},
          array.scalar()};
}

/// Throws unless chances can be made from the weights.
double greatest_weight(const Array& weights) {
  if (weights.empty()) throw Error("sample_by_weight: there are no weights to draw from");
  const auto extremum = [&](Reduction reduction) {
    const double weight = reduce(weights, reduction).read_converted()[0];
    if (std::isfinite(weight) && weight >= 0) return weight;
    const Array row = reduction == Reduction::min ? argmin(weights) : argmax(weights);
    throw Error(
        fmt::format("sample_by_weight: the weights must be finite and not negative, but row {} holds {}",
                    row.read<std::uint32_t>()[0], weight));
  };
  extremum(Reduction::min);
  const double greatest = extremum(Reduction::max);
  if (greatest == 0) throw Error("sample_by_weight: the weights are all zero");
  return greatest;
}

}  // namespace

Source philox_source() { return embedded::philox_cl; }

Array random_uniform(const Device& device, RandomStream stream, Scalar scalar, std::size_t size,
                     int components) {
  Array values(device, scalar, size, components);
  if (size == 0) return values;
  // The last block may reach into the array's spare rows.
  const std::size_t blocks = (size * values.row_bytes() + 15) / 16;
  const Chunks chunks(device, blocks);
  random_kernel(values, "fill_uniform")
      .launch(chunks.count, {{"size", blocks},
                             {"chunk_size", chunks.size},
                             {"seed", stream.seed},
                             {"stream", stream.index},
                             {"values", values}});
  return values;
}

// Each row gets a whole number of tickets. Their sums are exact, so a weight of zero is never drawn, a small
// one is not lost behind large ones, and every device draws the same rows.
Array sample_by_weight(const Array& weights, RandomStream stream, std::size_t count) {
  expect_one_component(weights, "sample_by_weight: the weights");
  const Device& device = weights.device();
  Array indices(device, Scalar::uint32, count);
  if (count == 0) return indices;
  // As many as keep the total within 2^63.
  const int exponent =
      62 - static_cast<int>(std::bit_width(weights.size())) - std::ilogb(greatest_weight(weights));
  const Array tickets(device, Scalar::uint64, weights.size());
  const Chunks rows(device, weights.size());
  random_kernel(weights, "count_tickets")
      .launch(rows.count, {{"size", weights.size()},
                           {"chunk_size", rows.size},
                           {"exponent", exponent},
                           {"weights", weights},
                           {"tickets", tickets}});
  const Array ticket_ends = inclusive_scan(tickets);
  const Chunks draws(device, count);
  random_kernel(weights, "draw_tickets")
      .launch(draws.count, {{"size", count},
                            {"chunk_size", draws.size},
                            {"seed", stream.seed},
                            {"stream", stream.index},
                            {"rows", weights.size()},
                            {"ticket_ends", ticket_ends},
                            {"indices", indices}});
  return indices;
}

}  // namespace sphagnum
