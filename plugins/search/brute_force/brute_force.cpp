#include <algorithm>
#include <cmath>
#include <sphagnum/brute_force.hpp>

#include <sphagnum/support/search_inputs.hpp>
#include "embedded/kernels/plugins/search/brute_force/brute_force.cl.hpp"
#include "embedded/kernels/plugins/support/best.cl.hpp"

namespace sphagnum {
namespace {

constexpr std::size_t tile_rows = 16;
constexpr std::size_t queries_per_item = 4;
/// The most candidates that are kept at once, unless a single query needs more.
constexpr std::size_t most_candidates = std::size_t{1} << 23U;

std::size_t parts(std::size_t total, std::size_t part) { return (total + part - 1) / part; }

Kernel brute_force_kernel(const Array& rows, const std::string& name) {
  Defines defines = point_search::real_types(rows.scalar());
  defines.insert(
      defines.end(),
      {{"identifier", "int"}, {"NEGATIVE_DISTANCES", "1"}, {"QUERIES", std::to_string(queries_per_item)}});
  return {rows.device(), {embedded::best_cl, embedded::brute_force_cl}, name, defines};
}

void expect_offsets(const Array* offsets, std::string_view noun, const Array& rows) {
  if (offsets == nullptr) return;
  point_search::expect_column(*offsets, noun, rows.scalar(), rows.size());
  const double limit = point_search::greatest(rows.scalar()) / 4;
  point_search::expect_between(*offsets, noun, -limit, limit);
}

/// How many rows to tile at once: on a CPU, few enough to stay in its cache while every query passes over
/// them.
std::size_t rows_at_once(const Array& rows) {
  const std::size_t bytes = std::size_t{rows.device().uses_vectors() ? 1U : 32U} << 20U;
  return parts(bytes, tile_rows * rows.row_bytes()) * tile_rows;
}

/// Few queries cannot fill a device, so the points are dealt into slices that are searched side by side. One
/// work-item then merges k candidates from each slice: the square root keeps that the lesser job.
std::size_t slices_for(const Array& points, std::size_t queries, std::size_t k) {
  const Device& device = points.device();
  const std::size_t items =
      static_cast<std::size_t>(device.info().compute_units) * (device.uses_vectors() ? 4 : 512);
  const auto worthwhile = static_cast<std::size_t>(std::sqrt(points.size() * points.components() / (4 * k)));
  const std::size_t tiles = std::min(points.size(), rows_at_once(points)) / tile_rows;
  const std::size_t fitting = most_candidates / (queries * k);
  return std::max<std::size_t>(
      1, std::min({parts(items * queries_per_item, queries), worthwhile, tiles, fitting}));
}

Array make_tiles(const Array& rows, const Array* offsets, std::size_t first, std::size_t count) {
  const std::size_t padded = parts(count, tile_rows) * tile_rows;
  Array tiles(rows.device(), rows.scalar(), padded * (static_cast<std::size_t>(rows.components()) + 1));
  brute_force_kernel(rows, "make_tiles")
      .launch(padded, {{"first", first},
                       {"count", count},
                       {"dimensions", rows.components()},
                       {"rows", rows},
                       {"has_offsets", offsets != nullptr},
                       {"offsets", offsets != nullptr ? *offsets : rows},
                       {"tiles", tiles}});
  return tiles;
}

void search_batch(const Array& points, const Array& queries, const DistanceOffsets& offsets,
                  std::size_t first, std::size_t count, BruteForceNearest& result) {
  const Device& device = points.device();
  const auto k = static_cast<std::size_t>(result.indices.components());
  const std::size_t slices = slices_for(points, count, k);
  const Array query_tiles = make_tiles(queries, offsets.queries, first, count);
  const Array slice_ids(device, Scalar::int32, slices * count * k);
  const Array slice_distances(device, points.scalar(), slice_ids.size());
  const Kernel compare_tiles = brute_force_kernel(points, "compare_tiles");
  // The first launch also clears the slices, so there is one even with no points.
  for (std::size_t start = 0; start == 0 || start < points.size(); start += rows_at_once(points)) {
    const std::size_t point_count = std::min(rows_at_once(points), points.size() - start);
    const Array point_tiles = make_tiles(points, offsets.points, start, point_count);
    compare_tiles.launch(slices * parts(count, queries_per_item),
                         device.uses_vectors() ? 1 : compare_tiles.group_size_up_to(64),
                         {{"first_point", start},
                          {"point_count", point_count},
                          {"point_tiles", point_tiles},
                          {"query_count", count},
                          {"query_tiles", query_tiles},
                          {"dimensions", points.components()},
                          {"k", k},
                          {"slices", slices},
                          {"slice_ids", slice_ids},
                          {"slice_distances", slice_distances}});
  }
  brute_force_kernel(points, "merge_slices")
      .launch(count, {{"first", first},
                      {"count", count},
                      {"k", k},
                      {"slices", slices},
                      {"slice_ids", slice_ids},
                      {"slice_distances", slice_distances},
                      {"ids", result.indices},
                      {"distances", result.squared_distances}});
}

}  // namespace

BruteForceNearest brute_force_nearest(const Array& points, const Array& queries, int k,
                                      const DistanceOffsets& offsets) {
  point_search::expect_neighbor_count(k);
  point_search::expect_points(points);
  point_search::expect_queries(queries, points.scalar(), points.components());
  expect_offsets(offsets.points, "point offset", points);
  expect_offsets(offsets.queries, "query offset", queries);
  BruteForceNearest result{.indices = Array(points.device(), Scalar::int32, queries.size(), k),
                           .squared_distances = Array(points.device(), points.scalar(), queries.size(), k)};
  const std::size_t batch =
      std::min(rows_at_once(queries), parts(most_candidates, static_cast<std::size_t>(k)));
  for (std::size_t first = 0; first < queries.size(); first += batch) {
    search_batch(points, queries, offsets, first, std::min(batch, queries.size() - first), result);
  }
  return result;
}

}  // namespace sphagnum
