#include <fmt/format.h>

#include <sphagnum/internal/guards.hpp>

#include "basic_transforms.hpp"

namespace sphagnum {
namespace {

class Domain : public Extension {
 public:
  Domain(const Model& model, const Work& work)
      : model_(model), removes_(work.ends_step && model.world.domain) {}

  void after_write(KernelBuilder& kernels, const Block& block, Field& field,
                   const formula::Value& /*before*/) override {
    if (&field != &block.group->position()) return;
    const World& world = model_.world;
    formula::Value& position = kernels.change(*block.group, field);
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const double period = world.period(axis);
      if (period == 0) continue;
      formula::Number& part = position.parts[axis];
      const formula::Number turns =
          1 / period * (part - (world.periodic.min.at(axis) - world.origin.at(axis)));
      part = part - period * turns.apply(formula::Operation::floor);
    }
  }

  void after_blocks(KernelBuilder& kernels) override {
    if (!removes_) return;
    const World& world = model_.world;
    any_outside_ = kernels.add_result();
    for (Group* group : model_.groups) {
      if (!kernels.is_written(group->position())) continue;
      formula::Number is_outside = kernels.constant(0, formula::Kind::boolean);
      for (std::size_t axis = 0; axis < world.axes(); ++axis) {
        if (world.period(axis) > 0) continue;
        const formula::Number part = kernels.read(*group, group->position()).parts[axis];
        is_outside = is_outside || part < world.domain->min.at(axis) - world.origin.at(axis) ||
                     world.domain->max.at(axis) - world.origin.at(axis) < part;
      }
      Field& is_inside =
          group->declare({.name = "_inside", .type = FieldType::integer, .role = FieldRole::internal});
      kernels.kernel_of(*group).stores.push_back(
          {&is_inside, {kernels.fusion.graph.convert((!is_outside).id, formula::Kind::integer)}});
      kernels.raise_result(*group, any_outside_, is_outside);
      flags_.emplace_back(group, &is_inside);
    }
  }

  void take(std::span<const double> results) override {
    if (!removes_ || results[any_outside_] == 0) return;
    for (const auto& [group, is_inside] : flags_) remove_outsiders(*group, *is_inside);
  }

 private:
  void remove_outsiders(Group& group, const Field& is_inside) const {
    const Array kept = compact(is_inside.values());
    const std::size_t leaving = group.size() - kept.size();
    const Field* guard = leaving > 0 ? group.find(guard_flag_name) : nullptr;
    const std::size_t all_leaving = group.ranks.sum(
        guard == nullptr ? leaving
                         : compact(elementwise("!inside && !guard",
                                               {{"inside", is_inside.values()}, {"guard", guard->values()}}))
                               .size());
    if (all_leaving > 0 && group.lost == 0) {
      const std::vector<double> inside = is_inside.read();
      const auto first = static_cast<std::size_t>(std::ranges::find(inside, 0) - inside.begin());
      model_.log(LogLevel::warning,
                 fmt::format("step {}, t = {:.9g} s: by its 'position', {} has left the domain, and is "
                             "removed; any more are only counted",
                             model_.steps, model_.time,
                             group.ranks.first(leaving > 0 ? model_.describe_particle(group, first) : "")));
    }
    group.lost += all_leaving;
    if (leaving > 0) group.select(kept);
  }

  const Model& model_;
  bool removes_;
  std::size_t any_outside_ = 0;
  std::vector<std::pair<Group*, const Field*>> flags_;
};

}  // namespace

std::shared_ptr<Transform> domain_transform(const Model& model) {
  return std::make_shared<Extending<Domain, const Model&>>(model);
}

}  // namespace sphagnum
