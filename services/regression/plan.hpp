#pragma once
// A scene's key `test`.
#include <sphagnum/world.hpp>

namespace sphagnum::regression {

/// A difference passes up to `absolute` plus `relative` times the field's greatest magnitude in the baseline.
struct Tolerance {
  /// A field or column, perhaps after its group or table and a dot; or `default`.
  Text key;
  double absolute = 0;
  double relative = 0;
};

struct Plan {
  /// Checks the key as far as that is possible without a run. `scene` is the whole file.
  Plan(const Setting& scene, const Constants& constants);

  std::optional<std::int64_t> steps;
  std::vector<Tolerance> tolerances;
  /// Whether groups are compared as sets of points, and not by id.
  bool uses_hausdorff = false;
  /// Without it, the tolerance of `position` counts.
  std::optional<double> hausdorff;
  std::vector<Text> expectations;
};

/// The keys below `test`.
std::vector<Parameter> test_parameters();
/// The keys of one tolerance in its long form.
std::vector<Parameter> tolerance_parameters();

/// What `set` replaces. It is needed before the scene is loaded.
std::map<std::string, std::string> replaced_parameters(const Setting& scene);

}  // namespace sphagnum::regression
