#include "refinement.hpp"

#include <fmt/format.h>

#include <ranges>
#include <sphagnum/support/vectors.hpp>

#include "refinement/gathering.hpp"
#include "refinement/refusals.hpp"
#include "run_state.hpp"
#include "scene/parts.hpp"
#include "summary.hpp"

namespace sphagnum {
namespace {

/// A level's limit changes while the coarser one takes its step. Up to this factor, it keeps to the planned
/// number of steps, which start that much under their limit.
constexpr double step_tolerance = 1.02;
/// Viscosity may ask for more, and the coarser level then waits.
constexpr double most_steps_in_step = 4;

/// A step within a level's own limit that is a few of the next finer level's.
double holding_whole_steps(double own, double finer) {
  // In this order, a limit that is not a number is passed on, and stops the run.
  return std::min(std::clamp(std::floor(own / finer), 2.0, most_steps_in_step) * finer, own);
}

}  // namespace

Refinement::Refinement(Context& context, const Scene& description)
    : Nesting(context), description_(description) {
  context.internals().nesting = this;
  refuse_unrefinable_groups(context, description);
  declare_spacing(context);
}

void Refinement::load(const StageList& stages, bool is_coarsened) {
  stages_ = &stages;
  refuse_unrefinable_stages(scene, description_);
  std::vector<Zones::Opening> openings;
  for (const auto& [key, stage] : scene.internals().stages_on_levels) {
    if (stage.opening) openings.push_back({key, *stage.opening});
  }
  zones_.emplace(scene.world, description_.refine, std::move(openings), scene.log);
  if (!is_coarsened) zones_->refuse_misfits();
  review_zones(scene, *zones_);
  for (const RefinedBox& box : description_.refine)
    followed_.emplace_back(box.follow ? &scene.group(*box.follow) : nullptr, Vector{});
  for (std::size_t index = 0; index <= zones_->finest(); ++index) {
    contexts.push_back(&levels_.emplace_back(*this, description_, *zones_, index).context);
    if (index == 0) continue;
    std::vector<Overlap>& overlaps = overlaps_.emplace_back();
    for (const Group* fluid : scene.of_kind(GroupKind::fluid))
      overlaps.emplace_back(*zones_, index, *contexts[index - 1], *contexts[index], fluid->name());
  }
  for (const Context* level : contexts) {
    for (const Context* other : contexts) model_of(*level).levels.push_back(&model_of(*other));
  }
  for (const StageSlot& slot : stages.slots) {
    if (slot.phase == Phase::output) wanted_.insert(slot.stage->reads.begin(), slot.stage->reads.end());
  }
  share_ids();
}

void Refinement::partition(const std::string& record) {
  for (Context* level : contexts) partition_groups(*level, description_, record);
}

bool Refinement::repeats(std::size_t level, const std::string& key, Phase phase) const {
  const StageOnLevels& stage = scene.internals().stages_on_levels[key];
  if (stage.opening) return level_at((stage.opening->min + stage.opening->max) / 2) == level;
  return stage.is_repeated.value_or(phase != Phase::output);
}

bool Refinement::is_repeated(const StageSlot& slot) const {
  return slot.phase != Phase::output && repeats(0, slot.key, slot.phase);
}

std::vector<Stage*> Refinement::repeats_of(const Stage& stage) const {
  const auto own =
      std::ranges::find(stages_->slots, &stage, [](const StageSlot& slot) { return slot.stage.get(); });
  std::vector<Stage*> found;
  for (const Level& level : levels_) {
    const auto slot = std::ranges::find(level.stages->slots, own->key, &StageSlot::key);
    if (slot != level.stages->slots.end()) found.push_back(slot->stage.get());
  }
  return found;
}

template <class Work>
void Refinement::on_level(std::size_t level, const Work& work) {
  try {
    work(*levels_[level].pipeline);
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("on level {}, with a spacing of {:g} m: {}", level, zones_->spacing(level),
                            error.what()));
  }
  share_ids();
}

void Refinement::share_ids() {
  for (std::size_t k = 0; k < scene.groups.size(); ++k) {
    std::size_t next = 0;
    for (const Context* level : contexts) next = std::max(next, level->groups[k]->next_id());
    for (const Context* level : contexts) level->groups[k]->next_id() = next;
  }
}

void Refinement::start(const std::optional<State>& saved) {
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    levels_[level].pipeline->start(saved ? std::optional(saved->part("levels").part(std::to_string(level)))
                                         : std::nullopt);
  }
  for (auto& [group, place] : followed_) {
    if (group != nullptr) place = place_of(*group);
  }
}

void Refinement::match_guards() {
  for (std::vector<Overlap>& overlaps : overlaps_) {
    for (Overlap& overlap : overlaps) overlap.settle();
  }
}

void Refinement::evaluate_first() {
  // From the finest on, since the guards of one edge may be children at the next.
  for (std::vector<Overlap>& overlaps : overlaps_ | std::views::reverse) {
    for (Overlap& overlap : overlaps) overlap.begin();
    share_ids();
  }
  has_begun_ = true;
  for (std::size_t level = 0; level < levels_.size(); ++level)
    on_level(level, [](Pipeline& pipeline) { pipeline.evaluate_first(); });
  // The guards need the other level's slopes, and those need the guards.
  evaluate_again();
  evaluate_again();
}

void Refinement::evaluate_again() {
  match_guards();
  for (std::size_t level = 0; level < levels_.size(); ++level)
    on_level(level, [](Pipeline& pipeline) { pipeline.evaluate_again(); });
  match_guards();
  dynamic_cast<LeadingMover&>(scene.solids()).lead(0);
  gathered_.clear();
}

double Refinement::planned_step(std::size_t level) {
  const double own = levels_[level].longest_step();
  if (level == zones_->finest()) return scene.internals().solids->limit_step(own);
  return holding_whole_steps(own, planned_step(level + 1));
}

std::vector<double> Refinement::expected_steps() const {
  std::vector<double> steps(levels_.size());
  for (std::size_t level = levels_.size(); level-- > 0;) {
    steps[level] = expected_time_step(levels_[level].context, *levels_[level].stages);
    if (level < zones_->finest()) steps[level] = holding_whole_steps(steps[level], steps[level + 1]);
  }
  for (std::size_t level = 1; level < steps.size(); ++level)
    steps[level] = steps[level - 1] / std::ceil(steps[level - 1] / steps[level] - 1e-6);
  return steps;
}

double Refinement::longest_step() { return planned_step(0) / step_tolerance; }

void Refinement::step() {
  const double time = std::exchange(scene.time, contexts[0]->time);
  gathered_.clear();
  take_step(0, time);
}

void Refinement::advance(std::size_t level, double time) {
  for (const double& now = contexts[level]->time; now < time;) {
    const double longest = planned_step(level);
    const double count = std::ceil((time - now) / (step_tolerance * longest));
    const double next = count <= 1 ? time : now + (time - now) / count;
    if (!(next > now))
      throw Error(fmt::format("on level {}, the time step has collapsed to {:g} s", level, longest));
    take_step(level, next);
  }
}

void Refinement::take_step(std::size_t level, double time) {
  const double span = time - contexts[level]->time;
  on_level(level, [&](Pipeline& pipeline) { pipeline.step_to(time); });
  if (level == zones_->finest()) {
    scene.time = time;
    return dynamic_cast<LeadingMover&>(scene.solids()).lead(span);
  }
  for (Overlap& overlap : overlaps_[level]) overlap.lead_fine_guards(span);
  advance(level + 1, time);
  move_zones(level + 1);
  for (Overlap& overlap : overlaps_[level]) {
    overlap.match_guards();
    overlap.exchange(jump_listeners);
    share_ids();
  }
}

Vector Refinement::place_of(const Group& followed) const {
  return scene.internals().solids->centered_pose(followed).center;
}

void Refinement::move_zones(std::size_t level) {
  double speed = 0;
  for (std::size_t box = 0; box < followed_.size(); ++box) {
    const auto& [group, start] = followed_[box];
    if (group == nullptr || description_.refine[box].levels < level) continue;
    const Pose pose = scene.internals().solids->centered_pose(*group);
    speed = std::max(speed, length(pose.velocity));
    if (description_.refine[box].levels == level) zones_->move(box, pose.center - start);
  }
  for (Overlap& overlap : overlaps_[level - 1]) overlap.zone_speed = speed;
}

void Refinement::analyse(std::span<const Field* const> fields) {
  for (const Group* group : scene.groups) {
    for (const Field* field : fields) {
      const auto writes_it = [&](const StageSlot& slot) {
        return slot.phase == Phase::analysis && std::ranges::count(slot.stage->writes, field) > 0;
      };
      if (group->find(field->name()) != field || std::ranges::none_of(stages_->slots, writes_it)) continue;
      for (Level& level : levels_)
        level.pipeline->analyse(level.context.group({group->name()}).field(field->name()));
      gathered_.erase(group);
    }
  }
}

void Refinement::prepare_for(const StageSlot& slot) {
  analyse(slot.stage->reads);
  if (!scene.internals().stages_on_levels[slot.key].needs_gathering) return;
  for (const Group* group : scene.groups) gather(*group);
}

void Refinement::want(const Field& field) {
  if (wanted_.insert(&field).second) gathered_.clear();
}

void Refinement::gather(const Group& group) {
  if (!has_begun_ || group.kind() == GroupKind::points || !gathered_.insert(&group).second) return;
  gather_group(scene.group({group.name()}), contexts, *zones_, wanted_);
}

void Refinement::set_parameter(const std::string& stage, const std::string& name,
                               const std::vector<double>& numbers) {
  for (Level& level : levels_) {
    if (std::ranges::count(level.stages->slots, stage, &StageSlot::key) > 0)
      level.pipeline->parameters().set(stage, name, numbers);
  }
}

void Refinement::finish() {
  for (Level& level : levels_) {
    level.pipeline->finish();
    for (const Group* group : scene.groups) {
      double& error = notes_on(scene, *group).density_error;
      error = std::max(error, notes_on(level.context, level.context.group({group->name()})).density_error);
    }
  }
}

void Refinement::keep(const State& state) {
  zones_->keep(state.part("zones"));
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    Level& level = levels_[index];
    const State part = state.part("levels").part(std::to_string(index));
    keep_run(level.context, *level.pipeline, part);
    level.pipeline->keep(part.part("outputs"), true);
    for (std::size_t k = 0; index < overlaps_.size() && k < overlaps_[index].size(); ++k)
      overlaps_[index][k].keep(part.part("overlaps").part(std::to_string(k)));
  }
  if (!state.is_restoring()) return;
  has_begun_ = true;
  gathered_.clear();
}

}  // namespace sphagnum
