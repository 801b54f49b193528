#include <fmt/format.h>

#include <algorithm>

#include <sphagnum/support/field_choice.hpp>
#include "built_in_plugins.hpp"
#include "embedded/plugins/analysis/gradient/gradient.yaml.hpp"

namespace sphagnum {
namespace {

class GradientStage : public Stage {
 public:
  GradientStage(Context& context, const Options& options)
      : context_(context),
        term_(analysis_term(context, options, embedded::gradient_yaml)),
        of_(options.text("of")),
        into_(options.has("into") ? options.text("into") : Text{of_.value + "_gradient", of_.where}) {
    context.promised_fields.insert(into_.value);
    context.requested_fields.insert(of_.value);
  }

  void declare() override {
    if (term_.groups.empty()) return;
    Groups all = term_.groups;
    all.insert(all.end(), term_.from.begin(), term_.from.end());
    const FieldDeclaration& value = shared_field(all, of_);
    const FieldType type = gradient_type(value, of_.where);
    const std::string moments = "_moments_for_" + into_.value;
    term_.aliases = {{"value", of_.value}, {"gradient", into_.value}, {"moments", moments}};
    term_.fields = {{.name = into_.value, .type = type, .where = into_.where},
                    {.name = moments, .type = FieldType::matrix, .role = FieldRole::internal}};
    for (const Group* group : term_.groups) {
      const Field* target = group->find(into_.value);
      if (target == nullptr || (target != &group->position() && target->declaration().rate.empty())) continue;
      throw InputError(into_.where,
                       fmt::format("the scheme keeps '{}' of the group '{}'; give 'into' a new name",
                                   into_.value, group->name()));
    }
    term_.passes[0].pair.value += type == FieldType::matrix ? "i.gradient += outer(difference, weighted)"
                                                            : "i.gradient += difference * weighted";
    analysis_.emplace(context_, term_);
  }

  void prepare() override {
    if (!analysis_) return;
    analysis_->prepare();
    reads = analysis_->reads;
    writes = analysis_->writes;
  }

  void run() override {
    if (analysis_) analysis_->run();
  }

 private:
  Context& context_;
  Term term_;
  Text of_;
  Text into_;
  std::optional<TermAnalysis> analysis_;
};

}  // namespace

const FieldDeclaration& shared_field(const Groups& groups, const Text& name) {
  const FieldDeclaration& first = groups.at(0)->field(name.value, name.where).declaration();
  for (const Group* group : groups) {
    const FieldDeclaration& other = group->field(name.value, name.where).declaration();
    if (other.count == first.count &&
        std::max(other.type, FieldType::real) == std::max(first.type, FieldType::real))
      continue;
    throw InputError(name.where,
                     fmt::format("'{}' has another type in the group '{}' than in '{}'; leave one group out",
                                 name.value, group->name(), groups[0]->name()));
  }
  return first;
}

std::vector<Text> usual_fields(const Groups& groups, const Location& where) {
  std::vector<Text> names;
  for (const Field* field : groups.at(0)->fields()) {
    const FieldDeclaration& declaration = field->declaration();
    if (is_real(field->scalar()) && field != &groups[0]->position() && declaration.count == 1 &&
        (declaration.role < FieldRole::scratch || declaration.output) &&
        std::ranges::all_of(groups,
                            [&](const Group* group) { return group->find(field->name()) != nullptr; }))
      names.push_back({field->name(), where});
  }
  return names;
}

FieldType gradient_type(const FieldDeclaration& field, const Location& where) {
  if (field.count != 1 || field.type > FieldType::vector) {
    throw InputError(where,
                     fmt::format("'{}' is not one number or vector, so its gradient would be no field; "
                                 "choose a real or a vector",
                                 field.name));
  }
  return field.type == FieldType::vector ? FieldType::matrix : FieldType::vector;
}

void add_gradient(Registry& registry) {
  registry.add(StageType{
      .name = "gradient",
      .doc =
          "The gradient of a field, by weighted least squares. It is exact for linear fields, at edges too, "
          "and needs no mass. Along a direction in which the neighbours do not spread, it is zero.",
      .parameters = {{.name = "of", .type = ParameterType::name, .doc = "A real or vector field."},
                     {.name = "into",
                      .type = ParameterType::name,
                      .doc = "The field to receive it: a vector, or for a vector a matrix whose row k is the "
                             "gradient of component k. Default: `of` with `_gradient`.",
                      .optional = true},
                     groups_parameter(),
                     from_parameter(),
                     radius_parameter()},
      .make = construct<GradientStage>,
      .phase = Phase::analysis,
      .runs_split = true});
}

std::vector<std::string> columns_of(const FieldDeclaration& field, int dimensions) {
  std::vector<std::string> parts;
  for (const std::string& row : axis_names(dimensions)) {
    if (field.type == FieldType::vector) parts.push_back("_" + row);
    if (field.type != FieldType::matrix) continue;
    for (const std::string& column : axis_names(dimensions))
      parts.push_back(fmt::format("_{}{}", row, column));
  }
  if (parts.empty()) parts.emplace_back();
  std::vector<std::string> columns;
  for (int k = 0; k < field.count; ++k) {
    for (const std::string& part : parts)
      columns.push_back(field.count > 1 ? fmt::format("{}_{}{}", field.name, k, part) : field.name + part);
  }
  return columns;
}

}  // namespace sphagnum
