#pragma once
#include "fusion.hpp"
#include "term_scope.hpp"

namespace sphagnum {

/// Holds one open kernel for each group, and the value that each field has in it as a node of the graph. So a
/// kernel loads and stores a field at most once.
class KernelBuilder {
 public:
  KernelBuilder(const Model& of_model, const Work& of_work, const Extensions& of_extensions,
                Fusion& of_fusion);

  formula::Number constant(double value, formula::Kind kind = formula::Kind::real) const;
  formula::Number host_value(const double& source) const;

  formula::Value& read(Group& group, Field& field);
  /// The same for a value that the caller changes, and that will be stored.
  formula::Value& change(Group& group, Field& field);
  /// Gives all components one value, without a load.
  void reset(Group& group, Field& field, double value);
  bool was_reset(const Field* field) const { return reset_.contains(field); }
  /// Whether the open kernel has changed it.
  bool has_changed(Group& group, Field* field) { return states_[&group].changed.contains(field); }
  /// Whether any stretch of the step writes it.
  bool is_written(const Field& field) const { return written_.contains(&field); }
  void note_written(const Field& field) { written_.insert(&field); }
  TermScope::Particle particle(Group& group);

  /// The index of a new result: a maximum over all particles, which starts at zero.
  std::size_t add_result() { return fusion.results++; }
  void raise_result(Group& group, std::size_t result, formula::Number value);
  /// The value of a measure's formula, at the end of the step.
  formula::Number value_of(const Work::Measure& measure);

  /// The group's open kernel, which is opened if need be, and its index.
  FusedKernel& kernel_of(Group& group) { return fusion.kernels[index_of_kernel(group)]; }
  std::size_t index_of_kernel(Group& group);
  /// Names a block's term and stage in its group's kernel.
  void credit(const Block& block);
  /// Ends a group's kernel. Unless it `stores_constants`, values such as a rate's zero wait for a later
  /// kernel rather than pass through memory.
  void close(Group& group, bool stores_constants);
  /// Kernels that are opened from now on come after all earlier ones.
  int next_wave() { return ++wave_; }

  const Model& model;
  const Work& work;
  const Extensions& extensions;
  Fusion& fusion;
  /// The work's, and any others that its blocks have.
  Groups groups;

 private:
  struct GroupState {
    std::optional<std::size_t> kernel;
    /// What the open kernel knows, and which of that is not yet in memory.
    std::map<Field*, formula::Value> values;
    std::set<Field*> changed;
  };

  std::set<const Field*> written_;
  std::set<const Field*> reset_;
  std::map<Group*, GroupState> states_;
  int wave_ = 0;
};

}  // namespace sphagnum
