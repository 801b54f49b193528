#pragma once
#include <sphagnum/world.hpp>

namespace sphagnum {

/// One entry of a scene's `refine`.
struct RefinedBox {
  Box box;
  std::size_t levels = 1;
  std::optional<Text> follow;
  Location where;
};

std::vector<RefinedBox> read_refined_boxes(const Setting& list, const Constants& constants);

/// A map of `min` and `max`. `owner` names it in messages.
Box read_box(const Setting& setting, const Constants& constants, const std::string& owner);

}  // namespace sphagnum
