#pragma once
// A scene file, checked as far as it can be before its plugins are made.
#include <sphagnum/scene_format.hpp>

#include "refine_keys.hpp"

namespace sphagnum {

/// A list item of the form `name: {parameters}`.
template <class Type>
struct Entry {
  const Type* type;
  Options options;
};

struct GroupDescription {
  Text name;
  const MaterialType* material;
  GroupKind kind;
  std::vector<Entry<ShapeType>> fill;
  std::vector<Entry<ShapeType>> cut;
  Setting initial;
  Options keys;
};

struct Scene {
  /// `overrides` replace the values of its parameters.
  Scene(Registry built_in, Source file, const std::map<std::string, std::string>& overrides, const Log& log);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  std::string name;
  /// As it was written.
  Setting root;
  /// With the scene's own plugins.
  Registry registry;
  World world;
  std::vector<RefinedBox> refine;
  std::vector<GroupDescription> groups;
  /// With the default scheme, if the scene needs one and lists none.
  std::vector<Entry<StageType>> stages;
  /// Each of them as it is written.
  std::vector<Setting> stage_items;
};

/// Evaluates a scene's `parameters`, which may refer to one another in any order.
std::map<std::string, double> resolve_parameters(const Setting& parameters,
                                                 const std::map<std::string, std::string>& overrides);

}  // namespace sphagnum
