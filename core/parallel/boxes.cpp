#include "boxes.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/kernel.hpp>

#include "embedded/kernels/core/parallel/in_box.cl.hpp"

namespace sphagnum {

Box widened(Box box, double margin, Scalar real) {
  const double rounding = real == Scalar::float32 ? 1e-6 : 1e-15;
  for (std::size_t axis = 0; axis < 3 && !box.is_empty(); ++axis) {
    const double room =
        margin + rounding * (margin + std::abs(box.min.at(axis)) + std::abs(box.max.at(axis)));
    box.min.at(axis) -= room;
    box.max.at(axis) += room;
  }
  return box;
}

bool overlap(const Box& one, const Box& other, const World& world) {
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const auto meets = [&](double turns) {
      const double shift = turns * world.period(axis);
      return one.min.at(axis) + shift <= other.max.at(axis) && one.max.at(axis) + shift >= other.min.at(axis);
    };
    if (!meets(0) && !meets(-1) && !meets(1)) return false;
  }
  return true;
}

Array flag_in_box(const Array& points, const Box& box, const Vector& period, bool is_inside) {
  const auto listed = [](const Vector& vector) { return std::vector(vector.begin(), vector.end()); };
  const std::string real = name_of(points.scalar());
  Array flags(points.device(), Scalar::int32, points.size());
  Kernel(points.device(), {embedded::in_box_cl}, "in_box",
         {{"real", real}, {"real4", real + "4"}, {"DIMENSIONS", std::to_string(points.components())}})
      .launch(points.size(), {{"count", points.size()},
                              {"points", points},
                              {"low", listed(box.min)},
                              {"high", listed(box.max)},
                              {"period", listed(period)},
                              {"is_wanted", is_inside ? 1 : 0},
                              {"flags", flags}});
  return flags;
}

std::vector<std::uint32_t> rows_in_box(const Array& points, const Box& around, const Box& box,
                                       const World& world) {
  if (!overlap(around, box, world)) return {};
  return compact(flag_in_box(points, box, world.periods(), true)).read<std::uint32_t>();
}

}  // namespace sphagnum
