#pragma once
#include "level.hpp"
#include "refinement/overlap.hpp"

namespace sphagnum {

/// Runs the levels of a scene that has `refine`, in the place of its scheme. A level takes a step, the next
/// finer one catches up in steps of its own, and the two then exchange particles (Berger and Oliger 1984).
class Refinement : public Nesting {
 public:
  /// Before the scene's stages are made.
  Refinement(Context& context, const Scene& description);

  /// Once the scene's groups are filled, and its scheme is fitted to them. If the scene is `coarsened` for an
  /// estimate, its boxes may be too small.
  void load(const StageList& stages, bool is_coarsened);
  /// Deals the levels' particles out to the ranks.
  void partition(const std::string& record);

  void start(const std::optional<State>& saved);
  void evaluate_first();
  void evaluate_again();
  /// The longest next step of the coarsest level.
  double longest_step();
  /// As far as can be told before the next step: that of each level.
  std::vector<double> expected_steps() const;
  /// Brings all levels to the scene's time.
  void step();
  void finish();
  void keep(const State& state);

  /// Brings the fields that a stage of the scene reads up to date.
  void analyse(std::span<const Field* const> fields);
  /// Whether the levels have a stage in the place of this one.
  bool is_repeated(const StageSlot& slot) const;
  /// Before a stage of the scene runs.
  void prepare_for(const StageSlot& slot);
  /// For a host, which may read any field.
  void want(const Field& field);
  void set_parameter(const std::string& stage, const std::string& name, const std::vector<double>& numbers);

  bool has_begun() const { return has_begun_; }
  const Zones& zones() const { return *zones_; }

  std::size_t level_at(const Vector& place) const override { return zones_->level_at(place); }
  std::vector<Stage*> repeats_of(const Stage& stage) const override;
  void gather(const Group& group) override;
  bool repeats(std::size_t level, const std::string& key, Phase phase) const override;

 private:
  /// The step of a level that holds a whole number of the next finer one's.
  double planned_step(std::size_t level);
  void advance(std::size_t level, double time);
  void take_step(std::size_t level, double time);
  /// With the level's name in any error.
  template <class Work>
  void on_level(std::size_t level, const Work& work);
  void match_guards();
  void move_zones(std::size_t level);
  Vector place_of(const Group& followed) const;
  void share_ids();

  const Scene& description_;
  const StageList* stages_ = nullptr;
  std::optional<Zones> zones_;
  std::deque<Level> levels_;
  /// By the coarser of their levels, one for each fluid.
  std::vector<std::vector<Overlap>> overlaps_;
  /// For each box, the group that it follows, and where that was at the start.
  std::vector<std::pair<const Group*, Vector>> followed_;
  /// The scene's groups that hold what the levels have now.
  std::set<const Group*> gathered_;
  std::set<const Field*> wanted_;
  /// Until then, each level fills all of its zone, and the scene's groups are as they were filled.
  bool has_begun_ = false;
};

}  // namespace sphagnum
