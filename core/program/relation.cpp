#include "relation.hpp"

namespace sphagnum {

formula::Value Relation::separation(const World& world, formula::Value own, const formula::Value& other) {
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const formula::Number direct = own.parts[axis] - other.parts[axis];
    const double period = world.period(axis);
    own.parts[axis] =
        period == 0 ? direct
                    : (period / 2 < direct)
                          .choose(direct - period, (direct < -period / 2).choose(direct + period, direct));
  }
  return own;
}

Field& remote_field(Group& remote_part, const Field& field) {
  Field* known = remote_part.find(field.name());
  return known != nullptr ? *known : remote_part.declare(field.declaration());
}

}  // namespace sphagnum
