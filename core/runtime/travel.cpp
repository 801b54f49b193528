// Bounds on how far a program's updates move particles. Neighbour lists are right for as long as those bounds
// add up to less than their skin.
#include "plan.hpp"

namespace sphagnum {
namespace {

bool writes(const Work& work, const Field* field, const std::function<bool(const Block&)>& counts) {
  return std::ranges::any_of(work.blocks, [&](const Block& block) {
    return counts(block) &&
           std::ranges::any_of(block.access.writes, [&](const auto& write) { return write.first == field; });
  });
}

/// The square of the length of a share's vector, as a formula.
std::string squared_length_of(const MoveShare& share) {
  std::string sum;
  for (const Field* field : share.fields) sum += (sum.empty() ? "i." : " + i.") + field->name();
  return "dot(" + sum + ", " + sum + ")";
}

class TravelPlanner {
 public:
  TravelPlanner(Model& model, const Program& program, Plan& plan)
      : model_(model), program_(program), plan_(plan) {}

  /// `earlier` are the runs that may come just before it, with nothing else that changes a field. If there
  /// are none, what comes before is not known.
  void bound(Plan::Run& run, const std::vector<Plan::Run*>& earlier, bool begins_step) {
    Work& work = run.stretch->work;
    Moves before;
    Moves after;
    for (Group* group : model_.groups) {
      const Field* position = &group->position();
      if (!writes(work, position, &Block::is_update)) continue;
      std::optional<std::vector<MoveShare>> lead =
          linear_move(plan_.travel_graph, model_, work, Part::lead, *group);
      std::optional<std::vector<MoveShare>> trail =
          linear_move(plan_.travel_graph, model_, work, Part::trail, *group);
      if (lead && !lead->empty() && earlier.empty()) lead.reset();
      if (trail && changes_after_passes(work, *trail)) trail.reset();
      if (lead) add_moves(before, *group, *lead);
      if (trail) add_moves(after, *group, *trail);
      const bool is_certain =
          !updates_use_parameters(model_, work) && !writes(work, position, std::not_fn(&Block::is_update));
      if (lead && trail && is_certain) work.bounded_positions.insert(position);
    }
    run.travel_before = measured(before, earlier);
    run.travel_after = measured(after, {&run});
    for (const auto& [text, moves] : begins_step ? before : Moves{}) {
      for (const auto& [group, share] : moves) {
        for (const Field* field : share.fields) plan_.carried_fields.emplace_back(group, field);
      }
    }
  }

 private:
  /// By the formula of the vector's squared length, which is measured once for all groups.
  using Moves = std::map<std::string, std::vector<std::pair<Group*, MoveShare>>>;

  static void add_moves(Moves& moves, Group& group, const std::vector<MoveShare>& shares) {
    for (const MoveShare& share : shares) moves[squared_length_of(share)].emplace_back(&group, share);
  }

  /// Lengths are measured at the end of a stretch, so they must then still be those that moved the particles.
  static bool changes_after_passes(const Work& work, const std::vector<MoveShare>& shares) {
    return std::ranges::any_of(shares, [&](const MoveShare& share) {
      return std::ranges::any_of(share.fields, [&](const Field* field) {
        return writes(work, field, [](const Block& block) { return block.part > Part::after; });
      });
    });
  }

  std::vector<Plan::TravelShare> measured(const Moves& moves, const std::vector<Plan::Run*>& measuring_runs) {
    std::vector<Plan::TravelShare> shares;
    for (const auto& [text, of_groups] : moves) {
      Groups groups;
      for (const auto& entry : of_groups) {
        if (!has_group(groups, entry.first)) groups.push_back(entry.first);
      }
      const Peak peak = make_peak(model_, groups, formula::parse_expression({text}), true);
      for (Plan::Run* run : measuring_runs) add_peak(model_, program_, *run, peak);
      for (const auto& [group, share] : of_groups) shares.push_back({group, share.factor, peak.result});
    }
    return shares;
  }

  Model& model_;
  const Program& program_;
  Plan& plan_;
};

}  // namespace

void bound_travel(Model& model, const Program& program, Plan& plan) {
  TravelPlanner planner(model, program, plan);
  std::vector<Plan::Run*> earlier{&std::get<Plan::Run>(plan.step.back().action), &plan.measurement};
  if (!plan.zero_step.empty()) earlier.push_back(&plan.zero_step.back());
  bool begins_step = true;
  for (Plan::Node& node : plan.step) {
    // Moves within a loop, and just after one, are measured.
    if (std::holds_alternative<Plan::Repeat>(node.action)) earlier.clear();
    auto* run = std::get_if<Plan::Run>(&node.action);
    if (run == nullptr) continue;
    planner.bound(*run, earlier, begins_step);
    earlier = {run};
    begins_step = false;
  }
}

}  // namespace sphagnum
