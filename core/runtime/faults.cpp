#include "faults.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "adapters/internals.hpp"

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
  const auto& groups = context.internals().groups;
  std::map<std::array<std::size_t, 3>, std::int32_t> lowest_ids;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const std::vector<std::int32_t> ids = groups[group]->id().values().read<std::int32_t>();
    for (const bool is_fatal : {false, true}) {
      const std::vector<double> numbers = FaultTrace::field(*groups[group], is_fatal).read();
      for (std::size_t k = 0; k < ids.size(); ++k) {
        if (numbers[k] == 0) continue;
        const std::array key{std::size_t{is_fatal}, static_cast<std::size_t>(numbers[k]) - 1, group};
        lowest_ids[key] = std::min(lowest_ids.try_emplace(key, ids[k]).first->second, ids[k]);
      }
    }
  }
  struct Catch {
    std::array<std::size_t, 3> key;
    std::int32_t id;
  };
  std::vector<Catch> catches;
  catches.reserve(lowest_ids.size());
  for (const auto& [key, id] : lowest_ids) catches.push_back({key, id});
  // For each test, the particle with the lowest id among those that it was the first to catch.
  std::array<std::map<std::size_t, Fault>, 2> caught;
  for (const auto& [key, id] : context.ranks.join(std::move(catches))) {
    const auto [is_fatal, test, group] = key;
    Fault& fault = caught.at(is_fatal)
                       .try_emplace(test, trace.tests.at(test).what, groups[group].get(), id, context.steps)
                       .first->second;
    fault.id = std::min(fault.id, id);
  }
  const auto& [doubts, faults] = caught;
  if (faults.empty()) return {};
  // An infinity in scratch may be meant, so it is blamed only if it was read on the way to the fault.
  auto blamed = faults.begin();
  for (auto doubt = doubts.lower_bound(blamed->first); doubt != doubts.begin();) {
    Field* field = trace.tests[(--doubt)->first].field;
    const Access* access = trace.tests[blamed->first].access;
    if (access != nullptr && (access->reads.contains(field) || access->neighbor_reads.contains(field)))
      blamed = doubt;
  }
  return blamed->second;
}

std::optional<Fault> scan_for_fault(const Context& context, const std::string& culprit) {
  for (const Group* group : context.groups) {
    for (const Field* field : group->fields()) {
      if (field->declaration().role > FieldRole::rate || !is_real(field->scalar())) continue;
      const std::vector<double> values = field->read();
      const std::vector<double> ids = group->id().read();
      double lowest = std::numeric_limits<double>::infinity();
      for (std::size_t k = 0; k < values.size(); ++k) {
        if (must_be_finite(*group, *field) ? std::isfinite(values[k]) : !std::isnan(values[k])) continue;
        const double id = ids[k / static_cast<std::size_t>(field->components())];
        lowest = std::min(lowest, id);
      }
      lowest = group->ranks.min(lowest);
      if (std::isfinite(lowest))
        return Fault{fmt::format("{} made '{}' non-finite", culprit, field->name()), group,
                     static_cast<std::int32_t>(lowest), context.steps};
    }
  }
  return {};
}

}  // namespace sphagnum
