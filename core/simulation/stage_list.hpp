#pragma once
#include "scheme_parts.hpp"

namespace sphagnum {

/// A stage in a scene, with the state of its timetable.
struct StageSlot {
  std::string name;
  Phase phase;
  Location where;
  std::unique_ptr<Stage> stage;
  /// Its name in a snapshot.
  std::string key = name;
  /// Null for a stage that the scene does not name.
  const StageType* type = nullptr;
  const Options* options = nullptr;

  double next_time = 0;
  /// The step at which it last ran.
  std::int64_t last_step = -1;
  /// Spent by the host on an output stage.
  double seconds = 0;
  /// It has been added to a resumed run, and has yet to start.
  bool is_waiting = false;
  bool has_started = false;
  /// The names that it has claimed in the output folder while it was made.
  std::set<std::string> files = {};
};

/// Makes a scene's stages, the scheme first, and checks them together.
class StageList {
 public:
  StageList(Context& context, const Scene& scene);

  /// Checks all stages and terms, once every field is declared.
  void prepare();

  Scheme& scheme() const { return *scheme_; }
  const SchemeParts& parts() const { return parts_; }
  /// The `start` of all terms.
  Stretch& start() const { return *start_; }
  const std::set<const Field*>& read_by_terms() const { return read_by_terms_; }
  /// Those of them that the step does not derive itself.
  const std::set<const Field*>& needed_each_step() const { return needed_each_step_; }
  /// Whether a term or a stage reads a field, other than to write it to a file with all the rest.
  bool is_read(const Field& field) const;
  /// Whether a field follows from others, so that what a host wrote in it would be lost.
  bool derives(const Field& field) const;

  std::vector<StageSlot> slots;

 private:
  /// The slot's stage, while the terms that it adds are marked as its own.
  Stage& enter(const StageSlot& slot) const;
  /// Its stage has just been made.
  void add_slot(StageSlot slot);
  /// Takes over the stages that replace parts of the scheme.
  void adopt(std::vector<SchemeParts::Replacement> replacements);
  /// Adds the stages that supply the fields which others want, and which nothing declares.
  void add_suppliers();
  void add_tables_of_globals();
  void fill_stretches();
  void warn_of_stale_reads() const;

  Context& context_;
  SchemeParts parts_;
  Scheme* scheme_ = nullptr;
  Stretch* start_ = nullptr;
  std::set<const Field*> read_by_terms_;
  std::set<const Field*> needed_each_step_;
  std::set<std::string> claimed_;
};

/// The groups are filled, and the scheme is fitted to them: places openings and solids, and fuses the
/// kernels.
void finish_loading(Context& context);

}  // namespace sphagnum
