#include "stage_parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/settings.hpp"

namespace sphagnum {

const StageSlot& StageParameters::slot_of(const std::string& stage) const {
  std::vector<const StageSlot*> found;
  std::vector<std::string> keys;
  for (const StageSlot& slot : stages_.slots) {
    if (slot.options == nullptr) continue;
    if (slot.key == stage) return slot;
    keys.push_back(slot.key);
    if (slot.name == stage || slot.key == slot.name + " " + stage) found.push_back(&slot);
  }
  if (found.size() == 1) return *found[0];
  throw InputError(
      {}, found.empty()
              ? fmt::format("the scene has no stage '{}'; {}", stage, suggestion(stage, keys))
              : fmt::format("several stages are called '{}'; say which, as in '{}'", stage, found[0]->key));
}

const Parameter& StageParameters::declaration_of(const StageSlot& slot, const std::string& name) {
  const std::vector<Parameter>& all = slot.type->parameters;
  if (const auto found = std::ranges::find(all, name, &Parameter::name); found != all.end()) return *found;
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &Parameter::name);
  throw InputError(
      {}, fmt::format("the stage '{}' has no parameter '{}'; {}", slot.key, name, suggestion(name, names)));
}

std::vector<double> StageParameters::get(const std::string& stage, const std::string& name) const {
  const StageSlot& slot = slot_of(stage);
  declaration_of(slot, name);
  if (const auto changed = model_.changed_parameters.find({slot.key, name});
      changed != model_.changed_parameters.end())
    return changed->second;
  if (slot.options->has(name) && !slot.options->numbers(name).empty()) return slot.options->numbers(name);
  throw InputError({}, fmt::format("the scene gives the '{}' of '{}' no fixed numbers", name, slot.key));
}

void StageParameters::check(const std::string& stage, const std::string& name,
                            const std::vector<double>& numbers) const {
  const StageSlot& slot = slot_of(stage);
  const Parameter& parameter = declaration_of(slot, name);
  const std::vector<std::string>& adjustable = slot.stage->adjustable_parameters;
  if (std::ranges::count(adjustable, name) == 0) {
    throw InputError({}, fmt::format("the '{}' of '{}' is fixed once the scene is loaded; {}", name, slot.key,
                                     adjustable.empty() ? "so are all of that stage's"
                                                        : fmt::format("those that can change are {}",
                                                                      fmt::join(adjustable, ", "))));
  }
  const std::size_t axes = model_.world.axes();
  const std::size_t count = parameter.type == ParameterType::vector   ? axes
                            : parameter.type == ParameterType::matrix ? axes * axes
                                                                      : 1;
  if (numbers.size() != count)
    throw InputError({}, fmt::format("the '{}' of '{}' takes {} numbers, but there are {}", name, slot.key,
                                     count, numbers.size()));
  for (const double number : numbers) check_range(parameter, number, {});
}

void StageParameters::apply(const StageSlot& slot, const std::string& name,
                            const std::optional<std::vector<double>>& numbers) {
  const auto known = model_.changed_parameters.find({slot.key, name});
  const bool is_changed = known != model_.changed_parameters.end();
  if (is_changed ? known->second == numbers : !numbers) return;
  slot.stage->parameter_changed(name, numbers.value_or(slot.options->numbers(name)));
  if (numbers) {
    model_.changed_parameters[{slot.key, name}] = *numbers;
  } else {
    model_.changed_parameters.erase(known);
  }
  ++model_.revision;
}

bool StageParameters::set(const std::string& stage, const std::string& name,
                          const std::vector<double>& numbers) {
  const StageSlot& slot = slot_of(stage);
  const std::uint64_t revision = model_.revision;
  apply(slot, name, numbers == slot.options->numbers(name) ? std::nullopt : std::optional(numbers));
  return model_.revision != revision;
}

void StageParameters::keep(const State& state) {
  for (const StageSlot& slot : stages_.slots) {
    for (const std::string& name :
         slot.options != nullptr ? slot.stage->adjustable_parameters : std::vector<std::string>{}) {
      const State part = state.part(slot.key).part(name);
      const bool is_kept =
          state.is_restoring() ? part.has("value") : model_.changed_parameters.contains({slot.key, name});
      std::vector<double> value =
          is_kept && !state.is_restoring() ? get(slot.key, name) : std::vector<double>{};
      std::vector<double> in_scene = slot.options->numbers(name);
      if (is_kept) {
        part.keep("value", value);
        part.keep("in_scene", in_scene);
      }
      if (state.is_restoring())
        apply(slot, name,
              is_kept && in_scene == slot.options->numbers(name) ? std::optional(value) : std::nullopt);
    }
  }
}

}  // namespace sphagnum
