#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// When a stage runs.
enum class Phase {
  /// It drives the step, and is a Scheme. A scene has one.
  scheme,
  /// It adds terms to the scheme's evaluations, and runs after each step.
  physics,
  /// It derives fields. It runs whenever another stage or a term is about to read them.
  analysis,
  /// It runs at the start, at its times, and at the end.
  output
};

/// One entry of a scene's `stages`. Its constructor declares fields and adds terms; the scheme is made first.
class Stage {
 public:
  virtual ~Stage() = default;

  /// The fields of `initial`, of shapes and of earlier stages exist: declare those whose type depends on
  /// them.
  virtual void declare() {}
  /// All fields are declared, and the groups are still empty: look fields up, and claim output files.
  virtual void prepare() {}
  /// The groups are filled, and nothing has run: warn of what will probably go wrong, with the remedy.
  virtual void review() {}
  /// The groups are filled, and the output folder is open.
  virtual void start() {}
  virtual void run() {}
  /// For an output stage that gathers something between its runs, and has set `steps_between_samples`. It is
  /// called before `run`, at the start too, and also where there is no output folder.
  virtual void sample() {}
  /// The run is over, for whatever reason.
  virtual void finish() {}

  /// Saves or restores whatever it carries from step to step outside of fields. On resuming, it follows
  /// `start`.
  /// A stage that writes in the background must finish that here.
  virtual void keep(const State& /*state*/) {}

  /// About how much one `run` writes to disk, once the groups are filled.
  virtual double output_bytes() const { return 0; }

  /// A host has changed one of `adjustable_parameters`. The stage's terms see the new value by themselves.
  virtual void parameter_changed(const std::string& /*name*/, const std::vector<double>& /*numbers*/) {}

  /// The fields that `run` uses. They decide when analysis stages are needed.
  std::vector<const Field*> reads;
  std::vector<const Field*> writes;
  /// Seconds between runs, where zero means each step. A parameter `every` sets it.
  std::optional<double> every;
  /// Whether a step is shortened to end on each multiple of `every`.
  bool lands_on_time = false;
  /// Whether a checkpoint is written after each step in which it has run, and at the end.
  bool asks_for_checkpoint = false;
  /// The parameters that a host may change between steps.
  std::vector<std::string> adjustable_parameters;
  /// Zero if it takes no samples.
  int steps_between_samples = 0;
};

/// A stage that advances time.
class Scheme : public Stage {
 public:
  /// The groups are filled, and no stage has reviewed them: choose what depends on the scene, such as a sound
  /// speed.
  virtual void fit_to_scene() {}
  /// The longest next step that is stable. Before the first step, an estimate.
  virtual double time_step() const = 0;
  /// Advances to the context's time. The first call has a step of zero, and only evaluates the rates.
  virtual void step(double step) = 0;
};

/// An analysis stage that is written as a term. It leaves the particles' order as it was. If other terms read
/// its results, it also joins their evaluation.
class TermAnalysis : public Stage {
 public:
  TermAnalysis(Context& context, Term term);
  void prepare() override;
  void run() override;

 private:
  Context& context_;
  Term term_;
  std::function<void()> evaluate_;
};

/// A region that `fill` and `cut` can use, in the scene's coordinates.
class Shape {
 public:
  struct Particles {
    std::vector<Vector> positions;
    /// Fields that come with them, row after row.
    std::map<std::string, std::vector<double>> fields;
  };

  struct Surface {
    std::vector<Vector> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
  };

  virtual ~Shape() = default;
  /// About how many particles it holds, so that too many are refused before any is made.
  virtual double estimated_count() const = 0;
  virtual Particles fill() const = 0;
  /// Whether it has `fill_part`, so that no rank need hold all its particles.
  virtual bool fills_parts() const { return false; }
  /// This rank's part of the positions. The parts of all ranks, in order, are those of `fill`.
  virtual std::vector<Vector> fill_part(const Ranks& /*ranks*/) const { return {}; }
  virtual bool contains(const Vector& point) const = 0;
  /// Whether its particles are given, not made: then none is left out for being near another.
  virtual bool is_given() const { return false; }
  /// Its own triangles, if it has any, for pictures.
  virtual const Surface* surface() const { return nullptr; }
};

/// A group's shapes, where the scene gives them.
struct Region {
  std::vector<std::unique_ptr<Shape>> fill;
  std::vector<std::unique_ptr<Shape>> cut;

  bool contains(const Vector& point) const;
};

}  // namespace sphagnum
