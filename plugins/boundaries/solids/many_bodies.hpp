#pragma once
#include <deque>
#include <sphagnum/solid_mover.hpp>

#include "solid.hpp"

namespace sphagnum {

/// The field with the number of each particle's body.
inline constexpr const char* body_number_name = "body";
/// The scratch fields with the fluid's force on each particle of such a group, and its torque about that
/// particle.
inline constexpr const char* shared_force_name = "_shared_force";
inline constexpr const char* shared_couple_name = "_shared_couple";

/// The bodies of a group that has `places` or is `separate`. Each form is filled once, and its particles are
/// copied to the places of its bodies.
struct ManyBodies {
  /// The group's own shapes, to which their parts refer.
  std::vector<std::unique_ptr<Shape>> wholes;
  /// One of each for every form.
  std::deque<Region> regions;
  std::deque<TrueShape> shapes;
  std::deque<Solid> forms;
  /// For each body: its form, and the move from that form's shapes to its place.
  std::vector<std::pair<std::size_t, Pose>> places;
  /// They are known once the group is filled, and so are those bodies' normals along their own axes.
  std::vector<Member> members;
  std::vector<double> own_normals;

  /// Along the scene's axes at the start.
  std::vector<Inertia> inertias() const;
};

/// Moves a group's shapes into `many`, and gives its region one shape for each place or part.
void arrange_many(const Context& context, const Options& keys, ManyBodies& many, Region& region);

/// All the group's particles. `solid` gets their arms, each along the axes of its own body.
Shape::Particles fill_bodies(const Context& context, Solid& solid,
                             const std::function<SolidMover::Filled(const Region&)>& fill);

/// Adds the terms that share the reactions on the group among its particles.
void add_force_sharing(Context& context, const Solid& solid);

/// Gives the group's fields what differs between its bodies, once they have their arms.
void write_body_fields(Solid& solid);

}  // namespace sphagnum
