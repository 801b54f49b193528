#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/neighbor_lists.hpp>
#include <utility>

#include <sphagnum/support/column_index.hpp>
#include <sphagnum/support/list_offsets.hpp>
#include <sphagnum/support/search_inputs.hpp>
#include "embedded/kernels/plugins/search/neighbors/csr_lists.cl.hpp"

namespace sphagnum {
namespace {

void expect_list_inputs(const Array& points, double radius, const Period& period) {
  if (!is_real(points.scalar()) || points.components() < 2 || points.components() > 3) {
    throw Error(fmt::format("neighbour lists need points of 2 or 3 reals, not of {} {}", points.components(),
                            name_of(points.scalar())));
  }
  point_search::expect_period(period, points);
  const double limit = std::sqrt(point_search::greatest(points.scalar())) / 4;
  if (!(radius > 1 / limit && radius < limit))
    throw Error(fmt::format("the radius must be from {:.3g} to {:.3g}, not {}", 1 / limit, limit, radius));
  if (radius > longest_reach(period)) {
    throw Error(
        fmt::format("the radius {} is not less than half a period, so it could reach a point twice", radius));
  }
}

/// A column index covers a million cells around zero, and one period. This moves points there if need be.
class Placement {
 public:
  Placement(const Box& box, double radius, const Period& period, int dimensions) {
    for (std::size_t axis = 0; std::cmp_less(axis, dimensions); ++axis) {
      const double low = box.min.at(axis);
      const double high = box.max.at(axis);
      const double inner = low > 0 ? low : high;
      // Within a factor of two of the shift, the subtraction is exact.
      shift_.push_back(std::abs(inner) > std::max(high - low, 1e4 * radius) ? inner : 0);
      period_.push_back(high - low > period.at(axis) ? period.at(axis) : 0);
      is_needed_ = is_needed_ || shift_.back() != 0 || period_.back() != 0;
      turns_.push_back(period_.back() > 0 ? 1 / period_.back() : 0);
    }
  }

  ColumnIndex index(const Array& points, const Box& box, double width, const Period& period) const {
    if (!is_needed_) return {points, box, width, period};
    const Array moved = elementwise(
        "(x - shift) - periods * floor(turns * (x - shift))",
        {{"x", points}, {"shift", shift_}, {"periods", diagonal(period_)}, {"turns", diagonal(turns_)}});
    return {moved, measure_extent(moved, {}).box, width, period};
  }

 private:
  static std::vector<double> diagonal(const std::vector<double>& entries) {
    std::vector<double> matrix(entries.size() * entries.size());
    for (std::size_t k = 0; k < entries.size(); ++k) matrix[k * (entries.size() + 1)] = entries[k];
    return matrix;
  }

  std::vector<double> shift_;
  std::vector<double> period_;
  std::vector<double> turns_;
  bool is_needed_ = false;
};

int lanes_of(const Device& device, Scalar real) {
  const std::size_t in_register = 4 * static_cast<std::size_t>(device.info().vector_width) / bytes_of(real);
  return device.uses_vectors() ? static_cast<int>(std::bit_floor(std::clamp<std::size_t>(in_register, 4, 16)))
                               : 1;
}

/// For each byte, the places of its set bits, counted from the highest.
Array set_bit_table(const Device& device) {
  std::vector<std::uint8_t> table;
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (std::uint8_t place = 0; place < 8; ++place) {
      if ((byte & (0x80U >> place)) != 0) table.push_back(place);
    }
    table.resize(std::size_t{8} * (byte + 1));
  }
  return {device, table, 8};
}

/// Without `queries`, of the points among themselves.
NeighborLists build_csr_lists(const Array& points, const Array* queries, double radius,
                              const Period& period) {
  expect_list_inputs(points, radius, period);
  point_search::expect_points(points);
  if (queries != nullptr) point_search::expect_queries(*queries, points.scalar(), points.components());
  const Device& device = points.device();
  const std::size_t lists = queries != nullptr ? queries->size() : points.size();
  Array counts(device, Scalar::uint32, lists + 1);
  counts.zero(points.empty() ? 0 : lists);
  if (points.empty() || lists == 0) return {std::move(counts), Array(device, Scalar::uint32)};

  const Box point_box = measure_extent(points, {}).box;
  const Box query_box = queries != nullptr ? measure_extent(*queries, {}).box : point_box;
  Box both;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    both.min.at(axis) = std::min(point_box.min.at(axis), query_box.min.at(axis));
    both.max.at(axis) = std::max(point_box.max.at(axis), query_box.max.at(axis));
  }
  const Placement placement(both, radius, period, points.components());
  const int lanes = lanes_of(device, points.scalar());
  // A CPU's row spans a column, so with narrower ones it would search 21 of them instead of 9.
  const double width = lanes > 1 ? radius : column_width(radius, {}, lanes, points.components());
  const ColumnIndex sources = placement.index(points, point_box, width, period);
  std::optional<ColumnIndex> others;
  if (queries != nullptr) others = placement.index(*queries, query_box, width, period);
  const ColumnIndex& targets = others ? *others : sources;

  const auto search = [&](bool fills, std::vector<Argument> arguments) {
    const std::string text =
        fmt::format("#define FILL {:d}\n#line 1\n{}", fills, embedded::csr_lists_cl.text);
    arguments.insert(arguments.end(), {{"skips_own", !others}, {"target_order", targets.order()}});
    sources.search(targets, radius, lanes, {embedded::csr_lists_cl.name, text}, "csr_lists",
                   std::move(arguments));
  };
  search(false, {{"lists", counts}});
  Array offsets = point_search::list_offsets(counts);
  Array indices(device, Scalar::uint32, offsets.read<std::uint32_t>(lists, 1)[0]);
  const Array set_bits = set_bit_table(device);
  search(
      true,
      {{"lists", offsets}, {"source_order", sources.order()}, {"set_bits", set_bits}, {"indices", indices}});
  return {std::move(offsets), std::move(indices)};
}

}  // namespace

NeighborLists neighbor_lists(const Array& points, double radius, const Period& period) {
  return build_csr_lists(points, nullptr, radius, period);
}

NeighborLists neighbor_lists(const Array& points, const Array& queries, double radius, const Period& period) {
  return build_csr_lists(points, &queries, radius, period);
}

}  // namespace sphagnum
