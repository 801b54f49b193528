#pragma once
// The terms by which deformable solids meet the other groups.
#include <sphagnum/context.hpp>

namespace sphagnum {

/// A term file as a part of the scheme.
Term part_of_flow(const Context& context, Source file, Groups groups, Groups from = {});

/// Adds a contact with each other solid, and has each deformable take the reactions to what it does.
void couple_deformables(Context& context);

/// The stiffness for sound: Lamé's modulus and twice the shear modulus.
double wave_modulus(const Group& deformable);

}  // namespace sphagnum
