#include "faults.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "internals.hpp"

namespace sphagnum {

bool must_be_finite(const Group& group, const Field& field) {
  return &field == &group.position() || field.declaration().role == FieldRole::rate ||
         !field.declaration().rate.empty();
}

Field& FaultTrace::field(Group& group, bool is_fatal) {
  return group.declare(
      {.name = is_fatal ? "_fault" : "_doubt", .type = FieldType::integer, .role = FieldRole::internal});
}

void begin_tracing(Context& context) {
  context.internals().trace.emplace();
  for (const Purpose purpose : {Purpose::start, Purpose::rates}) {
    for (const auto& evaluation : context.internals().evaluations) {
      if (evaluation->purpose() == purpose) evaluation->fuse_kernels();
    }
  }
}

std::optional<Fault> end_tracing(Context& context) {
  const FaultTrace trace = *std::exchange(context.internals().trace, {});
  const auto test = [&](double number) { return trace.tests.at(static_cast<std::size_t>(number) - 1); };
  std::optional<Fault> fault;
  std::pair<double, double> earliest;
  for (const auto& group : context.internals().groups) {
    const std::vector<double> ids = group->id().read();
    const std::vector<double> faults = FaultTrace::field(*group, true).read();
    const std::vector<double> doubts = FaultTrace::field(*group, false).read();
    for (std::size_t k = 0; k < ids.size(); ++k) {
      if (faults[k] == 0 || (fault && std::pair(faults[k], ids[k]) >= earliest)) continue;
      earliest = {faults[k], ids[k]};
      fault = {doubts[k] > 0 && doubts[k] < faults[k]
                   ? fmt::format("{}, and then {}", test(doubts[k]), test(faults[k]))
                   : test(faults[k]),
               group.get(), static_cast<std::int32_t>(ids[k]), context.steps};
    }
  }
  return fault;
}

std::optional<Fault> scan_for_fault(const Context& context, const std::string& culprit) {
  for (const Group* group : context.groups) {
    for (const Field* field : group->fields()) {
      if (field->declaration().role > FieldRole::rate || !is_real(field->scalar())) continue;
      const std::vector<double> values = field->read();
      const std::vector<double> ids = group->id().read();
      std::optional<double> lowest;
      for (std::size_t k = 0; k < values.size(); ++k) {
        if (must_be_finite(*group, *field) ? std::isfinite(values[k]) : !std::isnan(values[k])) continue;
        const double id = ids[k / static_cast<std::size_t>(field->components())];
        lowest = std::min(lowest.value_or(id), id);
      }
      if (lowest)
        return Fault{fmt::format("{} made '{}' non-finite", culprit, field->name()), group,
                     static_cast<std::int32_t>(*lowest), context.steps};
    }
  }
  return {};
}

}  // namespace sphagnum
