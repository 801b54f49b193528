#pragma once
// What a scene says of a body, and what follows from its shapes.
#include "solid.hpp"

namespace sphagnum {

/// Refuses a body's keys in other groups, and keys that do not go together.
void check_solid_keys(const Group& group, const Options& keys);

/// Finds a body's inertia, and moves its centre and arms to where the scene puts its centre of mass.
void weigh_body(const Context& context, Solid& body);
/// Logs what it weighs.
void describe_body(const Context& context, const Solid& body);

inline bool is_separate(const Options& keys) { return keys.has("separate") && keys.boolean("separate"); }

/// 1 for each axis along which a body can move, and about which it can turn.
struct Freedom {
  Vector3 moves;
  Vector3 turns;
};
Freedom freedom_of(const Solid& body);

/// The velocity of its centre and its angular velocity at the start, from `initial`. That has given
/// the `velocities` to the particles at the ends of the `arms`, which are along the scene's axes.
std::pair<Vector3, Vector3> initial_motion(const Context& context, const Solid& body,
                                           std::span<const Vector> arms, std::span<const Vector> velocities);

/// Each particle's arm, once for each side on which it lacks a neighbour.
std::vector<Vector> bare_faces(const World& world, const Solid& body);

/// The arms of the particles that lack a neighbour on some side.
std::vector<Vector> outer_arms(const World& world, const Solid& body);

}  // namespace sphagnum
