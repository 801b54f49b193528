#include "term_stage.hpp"

#include <fmt/format.h>

#include "internals.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

/// Those of reals, unless they decide how far the term reaches. A kernel holds a matrix on the device.
std::vector<std::string> adjustable_parameters_of(const Term& term) {
  std::set<std::string> fixed{"radius"};
  if (!term.radius.empty())
    walk_through(term, formula::parse_expression(term.radius),
                 [&](const formula::Expression& part) { fixed.insert(part.word); });
  std::vector<std::string> names;
  for (const auto& [name, value] : term.parameters) {
    const bool is_of_reals = value.type == ParameterType::real || value.type == ParameterType::vector ||
                             (value.type == ParameterType::matrix && term.native_passes.empty());
    if (is_of_reals && !fixed.contains(name)) names.push_back(name);
  }
  return names;
}

}  // namespace

Term analysis_term(const Context& context, const Options& options, Source file) {
  return TermFile(file).instantiate(model_of(context), options, context.internals().replaced_part);
}

StageType stage_of(const TermFile& file, const std::function<void(Context&, Term&)>& complete) {
  const auto make = [shared = std::make_shared<const TermFile>(file), complete](Context& context,
                                                                                const Options& options) {
    Term term = shared->instantiate(model_of(context), options, context.internals().replaced_part);
    if (term.groups.empty())
      context.log(LogLevel::warning,
                  fmt::format("{}: '{}' acts on no group", options.where().text(), term.name));
    if (complete) complete(context, term);
    auto stage = std::make_unique<Stage>();
    stage->adjustable_parameters = adjustable_parameters_of(term);
    context.add_term(std::move(term));
    return stage;
  };
  return {.name = file.term.name,
          .doc = file.doc,
          .parameters = file.stage_parameters(),
          .make = make,
          .runs_split = true,
          .replaces = file.replaces};
}

StageType term_stage(Source file) { return stage_of(TermFile(file)); }

}  // namespace sphagnum
