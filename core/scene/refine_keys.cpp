#include "refine_keys.hpp"

#include <fmt/format.h>

#include <sphagnum/scene_format.hpp>

namespace sphagnum {

Box read_box(const Setting& setting, const Constants& constants, const std::string& owner) {
  const Options options(
      setting,
      {{.name = "min", .type = ParameterType::vector}, {.name = "max", .type = ParameterType::vector}},
      constants, fmt::format("'{}'", owner));
  const Box box{options.vector("min"), options.vector("max")};
  for (std::size_t axis = 0; axis < options.numbers("min").size(); ++axis) {
    if (box.max.at(axis) <= box.min.at(axis))
      throw InputError(options.where("max"),
                       fmt::format("the {}'s 'max' must lie above its 'min' on every axis", owner));
  }
  return box;
}

std::vector<RefinedBox> read_refined_boxes(const Setting& list, const Constants& constants) {
  std::vector<RefinedBox> boxes;
  for (const Setting& item : list.items) {
    const Options options(item, refine_parameters(), constants, "an entry of 'refine'");
    boxes.push_back({read_box(options.setting("box"), constants, "box"),
                     static_cast<std::size_t>(options.integer("levels")),
                     options.has("follow") ? std::optional(options.text("follow")) : std::nullopt,
                     options.where("box")});
  }
  return boxes;
}

}  // namespace sphagnum
