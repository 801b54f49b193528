#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "basic_transforms.hpp"

namespace sphagnum {
namespace {

struct Suspect {
  const Group* group = nullptr;
  std::size_t index = 0;
  std::vector<Field*> fields;
};

/// A bad value spoils its neighbours' sums too, but its own particle has the most spoilt fields.
Suspect worst_particle(const Group& group) {
  std::map<std::size_t, std::vector<Field*>> spoilt;
  for (Field* field : group.fields()) {
    if (!is_real_state(*field)) continue;
    const std::vector<double> values = field->read();
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (must_be_finite(group, *field) ? std::isfinite(values[k]) : !std::isnan(values[k])) continue;
      std::vector<Field*>& fields = spoilt[k / static_cast<std::size_t>(field->components())];
      if (fields.empty() || fields.back() != field) fields.push_back(field);
    }
  }
  if (spoilt.empty()) return {};
  const std::vector<double> ids = group.id().read();
  const auto worst = std::ranges::max_element(
      spoilt, {}, [&](const auto& entry) { return std::pair(entry.second.size(), -ids[entry.first]); });
  return {&group, worst->first, worst->second};
}

std::string writers_of(Field* field, const Work& work) {
  std::vector<std::string> names;
  for (const Block& block : work.blocks) {
    if (block.access.writes.contains(field) && std::ranges::count(names, block.term->name) == 0)
      names.push_back(block.term->name);
  }
  return names.empty() ? "" : fmt::format(" (written by {})", fmt::join(names, ", "));
}

std::string describe_breakdown(const Model& model, const Work& work) {
  Suspect suspect;
  for (const Group* group : model.groups) {
    Suspect next = worst_particle(*group);
    if (next.fields.size() > suspect.fields.size()) suspect = std::move(next);
  }
  if (suspect.group == nullptr)
    return "the run has blown up: its values are at the limit of what a real can hold";
  std::vector<std::string> fields;
  fields.reserve(suspect.fields.size());
  for (Field* field : suspect.fields)
    fields.push_back(fmt::format("'{}'{}", field->name(), writers_of(field, work)));
  return fmt::format(
      "{} is no longer finite in {}. Look for a division by zero in these terms, or shorten the time step",
      model.describe_particle(*suspect.group, suspect.index), fmt::join(fields, ", "));
}

class FiniteCheck : public Extension {
 public:
  FiniteCheck(const Model& model, const Work& work) : model_(model), work_(work) {}

  void after_blocks(KernelBuilder& kernels) override {
    if (!work_.ends_step && (work_.purpose != Purpose::start || work_.blocks.empty())) return;
    is_broken_ = kernels.add_result();
    for (Group* group : model_.groups) kernels.raise_result(*group, *is_broken_, is_broken(kernels, *group));
  }

  void check_own(std::span<const double> results) override {
    if (is_broken_ && results[*is_broken_] > 0) throw Error(describe_breakdown(model_, work_));
  }

 private:
  static formula::Number is_broken(KernelBuilder& kernels, Group& group) {
    formula::Number magnitudes = kernels.constant(0);
    formula::Number has_nan = kernels.constant(0, formula::Kind::boolean);
    for (Field* field : group.fields()) {
      if (!kernels.is_written(*field) || !is_real_state(*field)) continue;
      for (const formula::Number part : kernels.read(group, *field).parts) {
        if (must_be_finite(group, *field)) {
          magnitudes = magnitudes + part.apply(formula::Operation::abs);
        } else {
          has_nan = has_nan || !part.apply(formula::Operation::equal, part);
        }
      }
    }
    return has_nan || !(magnitudes < std::numeric_limits<double>::infinity());
  }

  const Model& model_;
  const Work& work_;
  std::optional<std::size_t> is_broken_;
};

}  // namespace

std::shared_ptr<Transform> finite_check_transform(const Model& model) {
  return std::make_shared<Extending<FiniteCheck, const Model&>>(model);
}

}  // namespace sphagnum
