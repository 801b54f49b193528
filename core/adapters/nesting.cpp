#include "nesting.hpp"

#include "internals.hpp"

namespace sphagnum {

bool is_refined(const Context& context) { return context.internals().nesting != nullptr; }

std::span<Context* const> levels_of(const Context& scene) {
  if (!is_refined(scene) || scene.internals().level) return {};
  return scene.internals().nesting->contexts;
}

const Context* scene_of(const Context& level) {
  return level.internals().level ? &level.internals().nesting->scene : nullptr;
}

const Context* coarser_level(const Context& level) {
  const std::size_t index = level.internals().level.value_or(0);
  return index > 0 ? level.internals().nesting->contexts.at(index - 1) : nullptr;
}

bool owns_place(const Context& level, const Vector& place) {
  const Context::Internals& internals = level.internals();
  return !internals.level || internals.nesting->level_at(place) == *internals.level;
}

StageOnLevels& stage_on_levels(const Context& context) {
  return context.internals().stages_on_levels[context.internals().stage_key];
}

std::vector<Stage*> stages_at_work(const Context& scene, Stage& stage) {
  std::vector<Stage*> stages;
  if (!levels_of(scene).empty()) stages = scene.internals().nesting->repeats_of(stage);
  return stages.empty() ? std::vector{&stage} : stages;
}

void listen_for_jumps(const Context& scene, JumpListener listener) {
  if (is_refined(scene) && scene_of(scene) == nullptr)
    scene.internals().nesting->jump_listeners.push_back(std::move(listener));
}

void gather_levels(const Context& scene, const Group& group) {
  if (!levels_of(scene).empty()) scene.internals().nesting->gather(group);
}

}  // namespace sphagnum
