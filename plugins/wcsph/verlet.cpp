#include "verlet.hpp"

#include <fmt/core.h>

#include "scheme_parts/compensated.hpp"

namespace sphagnum {

void add_verlet(EvaluationPlan& plan, Group& group, bool moves) {
  std::string predict;
  std::string correct;
  if (moves)
    predict = compensated_addition(group, group.position(), "dt * (i.velocity + dt / 2 * i.acceleration)");
  for (const Field* field : group.fields()) {
    const std::string& rate = field->declaration().rate;
    if (rate.empty()) continue;
    // The remainder takes the prediction back to the half step, so no second copy of the state is needed.
    predict += fmt::format(
        "let predicted = i.{0} + dt * i.{1}\n"
        "i.{2} += (i.{0} - predicted) + dt / 2 * i.{1}\n"
        "i.{0} = predicted\n",
        field->name(), rate, remainder_of(group, *field));
    correct += compensated_addition(group, *field, "dt / 2 * i." + rate);
  }
  plan.before.push_back({{&group}, predict});
  plan.after.push_back({{&group}, correct});
}

}  // namespace sphagnum
