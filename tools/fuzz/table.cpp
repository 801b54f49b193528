#include <algorithm>
#include <cmath>

#include <sphagnum/support/point_file.hpp>
#include "fuzz.hpp"

void read_input(sphagnum::Source file) {
  using namespace sphagnum;
  const auto is_finite = [](double value) { return std::isfinite(value); };
  for (const char* name : {"input.csv", "input.xyz"}) {
    unless_refused([&] {
      const PointFile points = read_table_points({name, file.text}, {name}, {});
      for (const Vector& point : points.positions) require(std::ranges::all_of(point, is_finite));
      for (const PointFile::Values& values : points.arrays) {
        require(values.numbers.size() == values.components * points.positions.size());
        require(std::ranges::all_of(values.numbers, is_finite));
      }
    });
  }
}
