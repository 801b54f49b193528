// Gives shifting.yaml the rate of the position, which it may have to share with other terms.
#include <algorithm>

#include "embedded/plugins/physics/shifting.yaml.hpp"
#include "terms.hpp"

namespace sphagnum {
namespace {

class Shifting : public Stage {
 public:
  Shifting(Context& context, const Options& options)
      : context_(context), term_(analysis_term(context, options, embedded::shifting_yaml)) {
    if (!context.definitions.contains("sound_speed"))
      throw InputError(options.where(), "shifting needs a scheme for fluids; add the stage wcsph");
    if (std::ranges::any_of(term_.groups,
                            [](const Group* group) { return group->kind() != GroupKind::fluid; }))
      throw InputError(options.where("groups"),
                       "only fluids can be shifted; leave the others out of 'groups'");
    // What lasts from step to step is of no use in files.
    for (FieldDeclaration& field : term_.fields) {
      if (field.role != FieldRole::state) continue;
      const std::string name = field.name;
      term_.rename_field(name, {"_shifting_" + name});
      field.role = FieldRole::internal;
    }
  }

  void declare() override {
    std::string rate = "position_rate";
    for (const Group* group : term_.groups) {
      if (!group->position().declaration().rate.empty()) rate = group->position().declaration().rate;
    }
    term_.aliases["position_rate"] = rate;
    for (Group* group : term_.groups) {
      group->declare({.name = "position", .type = FieldType::vector, .rate = rate, .where = term_.where});
      group->declare(
          {.name = rate, .type = FieldType::vector, .role = FieldRole::rate, .where = term_.where});
    }
    context_.add_term(term_);
  }

 private:
  Context& context_;
  Term term_;
};

}  // namespace

void add_shifting(Registry& registry) {
  StageType type = term_stage(embedded::shifting_yaml);
  std::erase_if(type.parameters,
                [](const Parameter& key) { return key.name == "from" || key.name == "radius"; });
  type.make = construct<Shifting>;
  registry.add(std::move(type));
}

}  // namespace sphagnum
