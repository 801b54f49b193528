#include "grid_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sphagnum {

GridNodes::GridNodes(const Context& context, const Options& options) : context_(context) {
  const World& world = context.world;
  if (!options.has("spacing") && !world.spacing)
    throw InputError(options.where(), "'grid' needs the key 'spacing', since the scene has none");
  shape_ = {options.vector("min"), options.has("spacing") ? options.real("spacing") : *world.spacing};
  Vector nodes{1, 1, 1};
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const double length = options.vector("max").at(axis) - shape_.corner.at(axis);
    if (length < 0)
      throw InputError(options.where("max"),
                       fmt::format("'max' must not lie below 'min' along {}", axis_names(3)[axis]));
    nodes.at(axis) = std::floor(length / shape_.spacing + 1e-6) + 1;
  }
  if (const double count = nodes[0] * nodes[1] * nodes[2]; count > 0x1p30) {
    throw InputError(options.where("spacing"),
                     fmt::format("this grid would have {:.3g} nodes, and can have 2^30 at most; "
                                 "check the units, or widen the spacing",
                                 count));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    shape_.nodes.at(axis) = static_cast<int>(nodes.at(axis));
    count_ *= static_cast<std::size_t>(nodes.at(axis));
  }
}

Vector GridNodes::position(std::size_t number) const {
  Vector place{};
  for (std::size_t axis = 0; axis < context_.world.axes(); ++axis) {
    const auto nodes = static_cast<std::size_t>(shape_.nodes.at(axis));
    place.at(axis) = shape_.corner.at(axis) - context_.world.origin.at(axis) +
                     static_cast<double>(number % nodes) * shape_.spacing;
    number /= nodes;
  }
  return place;
}

std::vector<std::uint32_t> GridNodes::numbers_in(const Territory& territory) const {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t number = 0; number < count_; ++number) {
    if (territory.holds(position(number))) numbers.push_back(number);
  }
  return numbers;
}

Array GridNodes::positions(std::span<const std::uint32_t> numbers) const {
  const World& world = context_.world;
  std::vector<double> coordinates;
  coordinates.reserve(numbers.size() * world.axes());
  for (const std::uint32_t number : numbers) {
    const Vector place = position(number);
    coordinates.insert(coordinates.end(), place.begin(), place.begin() + world.dimensions);
  }
  Array places(context_.device, world.real, numbers.size(), world.dimensions);
  places.write_converted(coordinates);
  return places;
}

void GridNodes::assemble(std::vector<std::uint32_t> numbers, std::vector<FrameArray>& arrays) const {
  const Ranks& ranks = context_.ranks;
  if (!ranks.is_split()) return;
  numbers = ranks.collect(std::move(numbers));
  for (FrameArray& array : arrays) {
    const std::vector<std::byte> rows = ranks.collect(std::move(array.bytes));
    if (ranks.index() > 0) continue;
    const std::size_t row_bytes = bytes_of(array.scalar) * static_cast<std::size_t>(array.components);
    array.bytes = std::vector<std::byte>(count_ * row_bytes);
    visit_scalar(array.scalar, [&]<class Number>(Number) {
      const Number blank = std::numeric_limits<Number>::quiet_NaN();
      for (std::size_t at = 0; at < array.bytes.size(); at += sizeof blank)
        std::memcpy(&array.bytes[at], &blank, sizeof blank);
    });
    for (std::size_t k = 0; k < numbers.size(); ++k)
      std::copy_n(&rows[k * row_bytes], row_bytes, &array.bytes[numbers[k] * row_bytes]);
  }
}

}  // namespace sphagnum
