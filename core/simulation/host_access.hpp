#pragma once
#include "particle_access.hpp"
#include "pipeline.hpp"

namespace sphagnum {

/// What a host's calls need of the run that they look at or change.
class LiveRun {
 public:
  virtual ~LiveRun() = default;

  /// Resumes, or evaluates the initial state. It writes nothing.
  virtual void begin() = 0;
  /// Before a host changes the state: it refuses a run that is over.
  virtual void begin_change() = 0;
  /// The same, for a change to particles.
  virtual void begin_particle_change() = 0;
  /// After that. With `outdates_rates`, they are evaluated again before anything uses them.
  virtual void end_change(bool outdates_rates) = 0;
  /// Evaluates the rates again if a change has outdated them.
  virtual void refresh() = 0;
  virtual bool has_failed() const = 0;
  /// Runs work whose failure is that of the run.
  virtual void guarded(const std::function<void()>& work) = 0;
};

/// The calls of a host that read or change the state between steps, and that must keep what follows from it
/// up to date.
class HostAccess {
 public:
  /// All fields are declared, and the groups are still empty.
  HostAccess(LiveRun& run, Context& context, const StageList& stages, Pipeline& pipeline)
      : particles(context, stages), run_(run), context_(context), stages_(stages), pipeline_(pipeline) {}

  /// Where `ids` is null, it stands for all.
  std::vector<double> read(const Group& group, const std::string& name, const std::vector<Id>* ids);
  void write(Group& group, const std::string& name, const std::vector<Id>* ids,
             const std::vector<double>& values);
  std::vector<double> parameter(const std::string& stage, const std::string& name);
  void set_parameter(const std::string& stage, const std::string& name, const std::vector<double>& numbers);
  void steer(Group& solid, const Pose& pose);
  Load load_on(Group& solid);
  TableRow latest_row(const std::string& table);

  ParticleAccess particles;

 private:
  void compile_all() const;

  LiveRun& run_;
  Context& context_;
  const StageList& stages_;
  Pipeline& pipeline_;
};

}  // namespace sphagnum
