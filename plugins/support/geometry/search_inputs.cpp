#include <sphagnum/support/search_inputs.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sphagnum/error.hpp>

#include "embedded/kernels/plugins/support/find_outside.cl.hpp"

namespace sphagnum::point_search {
namespace {

void expect_coordinates(const Array& rows, std::string_view noun) {
  // Three lists of all points must be within reach of a 32-bit index.
  constexpr std::size_t most_rows = std::size_t{1} << 30U;
  if (rows.size() > most_rows) {
    throw Error(fmt::format("a search takes {} points or queries at most, not {}", most_rows, rows.size()));
  }
  // Squared distances then stay below a quarter of the greatest real.
  const double limit = std::sqrt(greatest(rows.scalar()) / rows.components()) / 4;
  expect_between(rows, noun, -limit, limit);
}

}  // namespace

void expect_points(const Array& points) {
  if (!is_real(points.scalar())) {
    throw Error(fmt::format("points must be float or double, not {}", name_of(points.scalar())));
  }
  expect_coordinates(points, "point");
}

void expect_queries(const Array& queries, Scalar scalar, int dimensions) {
  if (queries.scalar() != scalar || queries.components() != dimensions) {
    throw Error(fmt::format("queries must be rows of {} {} like the points, not of {} {}", dimensions,
                            name_of(scalar), queries.components(), name_of(queries.scalar())));
  }
  expect_coordinates(queries, "query");
}

void expect_period(const Period& period, const Array& points) {
  for (int axis = 0; const double length : period) {
    // The kernels multiply by the inverse, so that must be finite too.
    const double limit = std::sqrt(greatest(points.scalar()));
    if (length != 0 && !(length > 1 / limit && length < limit)) {
      throw Error(
          fmt::format("the period along {} must be a length, or 0 for none, not {}", "xyz"[axis], length));
    }
    if (length != 0 && axis >= points.components()) throw Error("points in 2-D cannot have a period along z");
    ++axis;
  }
}

void expect_neighbor_count(int k) {
  if (k < 1) throw Error(fmt::format("k must be at least 1, not {}", k));
}

void expect_column(const Array& values, std::string_view noun, Scalar scalar, std::size_t rows) {
  if (values.scalar() == scalar && values.size() == rows && values.components() == 1) return;
  throw Error(fmt::format("{}s must be {} rows of 1 {}, not {} rows of {} {}", noun, rows, name_of(scalar),
                          values.size(), values.components(), name_of(values.scalar())));
}

void expect_between(const Array& values, std::string_view noun, double lowest, double highest) {
  Array rows_left(values.device(), Scalar::uint32, 1);
  rows_left.zero();
  const auto components = static_cast<std::size_t>(values.components());
  Kernel(values.device(), {embedded::find_outside_cl}, "find_outside", {{"number", name_of(values.scalar())}})
      .launch(values.size() * components, {{"rows", values.size()},
                                           {"components", components},
                                           {"values", values},
                                           {"lowest", lowest},
                                           {"highest", highest},
                                           {"rows_left", rows_left}});
  const std::size_t row = values.size() - rows_left.read<std::uint32_t>()[0];
  if (row == values.size()) return;
  visit_scalar(values.scalar(), [&](auto zero) {
    const auto found = values.read<decltype(zero)>(row, 1);
    const bool is_finite = std::ranges::all_of(found, [](auto value) { return std::isfinite(value); });
    throw Error(
        fmt::format("{} {} is {}: ({})", noun, row,
                    is_finite ? fmt::format("not from {:.3g} to {:.3g}", lowest, highest) : "not finite",
                    fmt::join(found, ", ")));
  });
}

double greatest(Scalar real) {
  return real == Scalar::float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

Defines real_types(Scalar real) {
  Defines defines{{"REAL_BYTES", std::to_string(bytes_of(real))}};
  for (const std::string width : {"", "2", "3", "4", "16"}) {
    defines.emplace_back("real" + width, name_of(real) + width);
  }
  return defines;
}

}  // namespace sphagnum::point_search
