#include "scheme_recipe.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/limits.hpp>
#include <sphagnum/internal/scheme_variant.hpp>
#include <utility>

#include "internals.hpp"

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

SchemeFile::Reader reader_among(std::vector<Source> files) {
  return [others = std::move(files)](const Text& name) {
    const auto has_name = [&](Source other) {
      return std::filesystem::path(other.name).filename() == std::filesystem::path(name.value).filename();
    };
    const auto found = std::ranges::find_if(others, has_name);
    if (found == others.end())
      throw InputError(name.where, fmt::format("'{}' was not given to scheme_stage", name.value));
    return read_yaml(*found);
  };
}

/// A part that happens to be named as a built-in stage must not be replaced by that.
SchemeFile with_own_parts(SchemeFile file, const std::set<std::string>& built_in_stages) {
  for (SchemeFile::Part& part : file.parts) {
    if (built_in_stages.contains(part.file.term.name)) part.file.term.role.is_replaced_by_name = false;
  }
  return file;
}

}  // namespace

StageType scheme_stage(Source file, const std::vector<Source>& others, SchemeFactory make) {
  return stage_of_recipe({SchemeFile(read_yaml(file), nullptr, reader_among(others)), std::move(make)});
}

void add_variant(StageType& scheme, Source file, std::vector<Source> others) {
  SchemeRecipe recipe = *scheme.recipe;
  recipe.read_variant = [file, base = scheme.recipe, read = reader_among(std::move(others))] {
    return SchemeFile(read_yaml(file), &base->file, read);
  };
  scheme = stage_of_recipe(std::move(recipe));
}

const SchemeRecipe& variant_of(const Context& context, const SchemeRecipe& recipe) {
  return *context.internals().scheme_variants.emplace_back(
      std::make_shared<const SchemeRecipe>(recipe.read_variant(), recipe.make));
}

const SchemeRecipe& wrapped_in(const Context& context, const SchemeRecipe& recipe, Source file,
                               std::vector<Source> others) {
  const std::vector<StepItem>& inner = recipe.file.step;
  auto last_rates = inner.end();
  for (auto item = inner.begin(); item != inner.end(); ++item) {
    if (item->action == StepItem::Action::rates) last_rates = item;
  }
  SchemeFile outer(read_yaml(file), &recipe.file, reader_among(std::move(others)));
  outer.parameters = recipe.file.parameters;
  for (const StepItem& item : std::exchange(outer.step, {})) {
    const std::string name = item.parts.empty() ? "" : item.parts[0].value;
    std::span items(&item, 1);
    if (name == "inner_start") items = {inner.begin(), last_rates};
    if (name == "inner_end") items = {last_rates, inner.end()};
    outer.step.insert(outer.step.end(), items.begin(), items.end());
  }
  return *context.internals().scheme_variants.emplace_back(
      std::make_shared<const SchemeRecipe>(std::move(outer), recipe.make));
}

void set_scheme_variable(const Context& context, const std::string& name, std::span<const double> numbers) {
  model_of(context).globals.declare(variable_key(name), {numbers.begin(), numbers.end()}).set(numbers);
}

std::vector<const Options*> shapes_listed(const Context& context, const std::string& name) {
  return context.internals().listed_shapes[name];
}

bool lists_stage(const Context& context, const std::string& name) {
  return context.internals().listed_stages.contains(name);
}

StageType load_scheme(const Setting& root, const Registry& known) {
  const auto read = [](const Text& name) {
    const std::filesystem::path path = std::filesystem::path(name.where.file).parent_path() / name.value;
    return read_yaml({path.native(), read_source(path, name.where)});
  };
  const Setting* extends = root.find("extends");
  const SchemeRecipe* base =
      extends != nullptr ? &base_named(extends->expect(Setting::Form::text, "extends").text, known) : nullptr;
  std::set<std::string> built_in;
  for (const auto& [name, type] : known.stages) {
    if (type.where.file.empty()) built_in.insert(name);
  }
  SchemeRecipe recipe{
      with_own_parts(SchemeFile(root, base != nullptr ? &base->file : nullptr, read), built_in),
      [](Context& context, const Options& options, const SchemeRecipe& own) {
        return std::make_unique<ProgramScheme>(context, options, own);
      }};
  if (base != nullptr) recipe.make = base->make;
  if (base != nullptr && base->read_variant) {
    recipe.read_variant = [root, read, built_in, read_base = base->read_variant] {
      const SchemeFile variant = read_base();
      return with_own_parts(SchemeFile(root, &variant, read), built_in);
    };
  }
  return stage_of_recipe(std::move(recipe));
}

}  // namespace sphagnum
