// A member's fourth component, w, is zero unless a comment names it.
#include "shared_structs.hpp"

namespace sphagnum {

SharedStruct frame_struct(Scalar real) {
  const Layout real4 = Layout::vector(real, 4);
  // The particles' arms count from `center`, along the axes of the solid's shapes.
  return {real, Layout("Frame", {{"center", real4},  // w: the longest arm
                                 {"rotation", {real4, 3}},
                                 {"velocity", real4},
                                 {"spin", real4},
                                 {"acceleration", real4},
                                 {"spin_rate", real4}})};
}

SharedStruct body_struct(Scalar real) {
  const Layout real4 = Layout::vector(real, 4);
  // A value, and what rounding has taken from it (Kahan's sum).
  const Layout sum("Sum", {{"value", real4}, {"remainder", real4}});
  const std::vector<Layout::Member> members{
      {"center", sum},       // w: the longest arm
      {"orientation", sum},  // a quaternion, with its real part in w
      {"velocity", sum},
      {"spin", sum},
      {"acceleration", real4},
      {"spin_rate", real4},
      // Means over the last steps: of a light body's two accelerations, and of any other's force and torque,
      // without gravity and contacts.
      {"linear_mean", real4},
      {"angular_mean", real4},
      {"inertia", {real4, 3}},  // the first w: 1 for a light body
      {"moves", real4},         // 1 for each free axis; w: the mass
      {"turns", real4}};        // the same; w: the number of steps that the means are taken over
  return {real, Layout("Body", members)};
}

SharedStruct joint_struct(Scalar real) {
  const Layout real4 = Layout::vector(real, 4);
  // Each pair is for the body and the other end, along their own axes. An arm from the world is a position.
  const std::vector<Layout::Member> members{
      {"ends", real4},  // the two frames, with -1 for the world; 1 if the second is a body's; the type
      {"arms", {real4, 2}}, {"axes", {real4, 2}}, {"acrosses", {real4, 2}},  // at right angles to the axes
      {"spring", real4},   // stiffness, damping, the length at rest, and 1 if it can go slack
      {"limits", real4}};  // the least and the greatest value, and the preload
  return {real, Layout("Joint", members)};
}

SharedStruct reading_struct(Scalar real) {
  const Layout real4 = Layout::vector(real, 4);
  return {real,
          Layout("Reading", {{"free", real4},  // the free coordinate, the force along it, the power, its rate
                             {"force", real4},
                             {"torque", real4}})};
}

}  // namespace sphagnum
