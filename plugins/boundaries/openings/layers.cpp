#include "layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/true_shape.hpp>

namespace sphagnum {
namespace {

Group& fluid_named(const Context& context, const Text& name) {
  Group& group = context.group(name);
  if (group.kind() == GroupKind::fluid) return group;
  throw InputError(name.where, "only a fluid can flow in; name a group of the kind 'fluid'");
}

}  // namespace

Text depth_below(const World& world, Text level) {
  level.value = "(" + level.value + ")";
  for (std::size_t axis = 0; axis < world.axes(); ++axis)
    level.value += fmt::format(" - ({}) * {}", world.up().at(axis), axis_names(3)[axis]);
  return level;
}

Layers::Layers(const Context& context, const Options& options, const std::string& stage)
    : context_(context), key_(options.has("layers") ? "layers" : "level") {
  if (!context.support || !context.definitions.contains("sound_speed"))
    throw InputError(options.where(),
                     fmt::format("an {} needs a scheme for fluids; add the stage flow or wcsph", stage));
  const Groups liquids = without_gases(context, context.of_kind(GroupKind::fluid));
  if (options.has("layers")) {
    if (options.has("level") || options.has("group"))
      throw InputError(options.where("layers"),
                       "'layers' stands in place of 'group' and 'level'; leave those out");
    if (!fills_true_shapes(context))
      throw InputError(options.where("layers"), "'layers' needs the scheme flow");
    read_stack(options.setting("layers"));
    supplied_ = stack_[0].fluid;
  } else if (options.has("group")) {
    supplied_ = &fluid_named(context, options.text("group"));
  } else if (stage == "inlet" && liquids.size() > 1) {
    throw InputError(
        options.where(),
        "the scene has several fluids; name the one that flows in with the key 'group', or give 'layers'");
  } else if (!liquids.empty()) {
    supplied_ = liquids[0];
    if (liquids.size() > 1 && options.has("level") && fills_true_shapes(context)) {
      context.log(
          LogLevel::warning,
          fmt::format(
              "{}: only '{}' stands beyond this outlet; name that fluid with 'group', or give 'layers'",
              options.where("level").text(), supplied_->name()));
    }
  }
  if (options.has("level")) stack_ = {{supplied_, options.text("level")}};
  is_decided_ = fills_true_shapes(context) && (stage == "inlet" || options.has("group") || !stack_.empty());
}

void Layers::read_stack(const Setting& layers) {
  if (layers.keys.empty())
    throw InputError(layers.text.where,
                     "'layers' is empty; give each fluid its level, as in {water: 0.2, oil: 0.3}");
  std::vector<std::string> unknowns = axis_names(context_.world.dimensions);
  unknowns.emplace_back("t");
  for (std::size_t k = 0; k < layers.keys.size(); ++k) {
    const Text& name = layers.keys[k];
    const Text& level = layers.items[k].expect(Setting::Form::text, name.value).text;
    if (Formula(level, context_.world.constants, unknowns).components() != 1)
      throw InputError(level.where, "a level is one number, the height of that fluid's top");
    stack_.push_back({&fluid_named(context_, name), level});
  }
  // A map has no order, and the denser fluid lies below.
  std::ranges::stable_sort(stack_, std::greater(),
                           [](const Layer& layer) { return *layer.fluid->rest_density; });
}

Groups Layers::fluids() const {
  Groups fluids = context_.of_kind(GroupKind::fluid);
  const auto chosen = std::ranges::find(fluids, supplied_);
  if (chosen != fluids.end()) std::rotate(fluids.begin(), chosen, chosen + 1);
  return fluids;
}

Text Layers::load() const {
  Text sum{"0", stack_.back().level.where};
  for (std::size_t k = 0; k < stack_.size(); ++k) {
    const double above = k + 1 < stack_.size() ? *stack_[k + 1].fluid->rest_density : 0;
    sum.value += fmt::format(" + {} * max({}, 0)", *stack_[k].fluid->rest_density - above,
                             depth_below(context_.world, stack_[k].level).value);
  }
  return sum;
}

}  // namespace sphagnum
