#include "scheme_recipe.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/limits.hpp>

namespace sphagnum {
namespace {

StageType stage_of_recipe(SchemeRecipe of_file) {
  const auto recipe = std::make_shared<const SchemeRecipe>(std::move(of_file));
  return {.name = recipe->file.term.name,
          .doc = recipe->file.doc,
          .parameters = recipe->file.stage_parameters(),
          .make = [recipe](Context& context,
                           const Options& options) { return recipe->make(context, options, *recipe); },
          .phase = Phase::scheme,
          .runs_split = true,
          .recipe = recipe};
}

const SchemeRecipe& base_named(const Text& name, const Registry& known) {
  std::vector<std::string> names;
  for (const auto& [other, type] : known.stages) {
    if (type.recipe && other == name.value) return *type.recipe;
    if (type.recipe) names.push_back(other);
  }
  throw InputError(
      name.where,
      fmt::format(
          "there is no scheme file '{}' to extend; {} (One of your own must come earlier under 'plugins'.)",
          name.value, suggestion(name.value, names)));
}

}  // namespace

StageType scheme_stage(Source file, const std::vector<Source>& others, SchemeFactory make) {
  const auto read = [&](const Text& name) {
    const auto has_name = [&](Source other) {
      return std::filesystem::path(other.name).filename() == std::filesystem::path(name.value).filename();
    };
    const auto found = std::ranges::find_if(others, has_name);
    if (found == others.end())
      throw InputError(name.where, fmt::format("'{}' was not given to scheme_stage", name.value));
    return read_yaml(*found);
  };
  return stage_of_recipe({SchemeFile(read_yaml(file), nullptr, read), std::move(make)});
}

StageType load_scheme(const Setting& root, const Registry& known) {
  const auto read = [](const Text& name) {
    const std::filesystem::path path = std::filesystem::path(name.where.file).parent_path() / name.value;
    return read_yaml({path.native(), read_source(path, name.where)});
  };
  const Setting* extends = root.find("extends");
  const SchemeRecipe* base =
      extends != nullptr ? &base_named(extends->expect(Setting::Form::text, "extends").text, known) : nullptr;
  SchemeRecipe recipe{SchemeFile(root, base != nullptr ? &base->file : nullptr, read),
                      [](Context& context, const Options& options, const SchemeRecipe& own) {
                        return std::make_unique<ProgramScheme>(context, options, own);
                      }};
  if (base != nullptr) recipe.make = base->make;
  // A part that happens to be named as a built-in stage must not be replaced by that.
  for (SchemeFile::Part& part : recipe.file.parts) {
    const auto stage = known.stages.find(part.file.term.name);
    if (stage != known.stages.end() && stage->second.where.file.empty())
      part.file.term.role.is_replaced_by_name = false;
  }
  return stage_of_recipe(std::move(recipe));
}

}  // namespace sphagnum
