#include "integrators.hpp"

#include <fmt/format.h>

#include <sphagnum/support/compensated.hpp>

namespace sphagnum {
namespace {

/// Statements that take a field `ahead` in time for the next evaluation, of which only the time `kept` lasts.
/// The remainder takes back the rest at the next addition, so no second copy of the state is needed.
std::string prediction(Group& group, const Field& field, const char* ahead, const char* kept) {
  return fmt::format(
      "let predicted = i.{0} + {3} * i.{1}\n"
      "i.{2} += (i.{0} - predicted) + {4} * i.{1}\n"
      "i.{0} = predicted\n",
      field.name(), field.declaration().rate, remainder_of(group, field), ahead, kept);
}

}  // namespace

void add_verlet(EvaluationPlan& plan, Group& group, bool moves) {
  std::string predict;
  std::string correct;
  if (moves)
    predict = compensated_addition(group, group.position(), "dt * (i.velocity + dt / 2 * i.acceleration)");
  for (const Field* field : group.fields()) {
    const std::string& rate = field->declaration().rate;
    if (rate.empty()) continue;
    predict += prediction(group, *field, "dt", "dt / 2");
    correct += compensated_addition(group, *field, "dt / 2 * i." + rate);
  }
  plan.before.push_back({{&group}, predict});
  plan.after.push_back({{&group}, correct});
}

void add_symplectic(EvaluationPlan& middle, EvaluationPlan& end, Group& group, bool moves) {
  const std::string drift = moves ? compensated_addition(group, group.position(), "dt / 2 * i.velocity") : "";
  std::string to_middle = drift;
  std::string to_end;
  std::string correct;
  for (const Field* field : group.fields()) {
    const std::string& rate = field->declaration().rate;
    if (rate.empty()) continue;
    if (field->name() == "density") {
      // The midpoint rule would let sound waves grow.
      to_middle += compensated_addition(group, *field, "dt / 2 * i." + rate);
      to_end += prediction(group, *field, "dt / 2", "0");
      correct += compensated_addition(group, *field, "dt / 2 * i." + rate);
    } else {
      to_middle += prediction(group, *field, "dt / 2", "0");
      to_end += compensated_addition(group, *field, "dt * i." + rate);
    }
  }
  middle.before.push_back({{&group}, to_middle});
  end.before.push_back({{&group}, to_end + drift});
  end.after.push_back({{&group}, correct});
}

}  // namespace sphagnum
