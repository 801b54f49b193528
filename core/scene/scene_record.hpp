#pragma once
// What a checkpoint remembers of its scene, to tell what has changed since.
#include "scene.hpp"

namespace sphagnum {

/// A line `KEY = VALUE` for each value in the scene and its plugin files. Formulas are evaluated, and files
/// stand for their contents, so that comments, layout, names of parameters and places of files do not count.
std::string record_of(const Scene& scene, const Vector& origin);
/// The lines of a record that decide the steps: all but the end and the output.
std::string physics_in(const std::string& record, const Registry& registry);

/// Tells of the differences that are safe, and refuses the others at `checkpoint`. With `accept_changes` it
/// refuses only those after which the saved particles mean something else. Returns whether the physics
/// differs.
bool compare_records(const Scene& scene, const std::string& saved, const std::string& present,
                     bool accept_changes, const Location& checkpoint, const Log& log);

/// For each stage, a name that stays when stages of other types or names come and go, such as `probe deep`.
std::vector<std::string> stage_keys(const Scene& scene);

}  // namespace sphagnum
