#include "kernel_signature.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sphagnum {
namespace {

using Binding = KernelSignature::Binding;

constexpr std::string_view neighbor_prefix = "j_";

/// The values that a kernel may ask for, with their types.
std::map<std::string, ParameterType> value_types(const Model& model, const Term& term) {
  using enum ParameterType;
  std::map<std::string, ParameterType> types{{"gravity", vector}, {"origin", vector}, {"is_fluid", boolean}};
  for (const char* name : {"t", "dt", "radius", "spacing", "rest_density"}) types[name] = real;
  for (const auto* defined : {&model.definers, &model.definitions}) {
    for (const auto& entry : *defined) types[entry.first] = real;
  }
  for (const char* name : {"kernel", "kernel_slope", "support"}) types.erase(name);
  for (const auto& [name, value] : term.parameters) types[name] = value.type;
  return types;
}

/// `written` is a type as the prelude names it, and `compiled` as the compiler does.
void expect_type(const Binding& binding, const std::string& written, const std::string& compiled,
                 bool is_pointer) {
  const Kernel::Parameter& parameter = binding.parameter;
  if (parameter.is_pointer == is_pointer &&
      (parameter.type == compiled || parameter.type == "struct " + compiled))
    return;
  const std::string right =
      is_pointer
          ? fmt::format("global {}{}*", parameter.is_const || !parameter.is_pointer ? "const " : "", written)
          : written;
  throw InputError(binding.name.where,
                   fmt::format("'{0}' cannot be taken as {1}{2}; write '{3} {0}'", parameter.name,
                               parameter.type, parameter.is_pointer ? "*" : "", right));
}

void check_value(const Binding& binding, ParameterType type, const World& world) {
  const std::string real = name_of(world.real);
  switch (type) {
    case ParameterType::real: return expect_type(binding, "real", real, false);
    case ParameterType::vector:
      return expect_type(binding, "vector", real + std::to_string(world.dimensions), false);
    case ParameterType::matrix: return expect_type(binding, "matrix", "matrix", true);
    default: return expect_type(binding, "int", "int", false);
  }
}

void check_field(const Binding& binding, const Group& group, const Term& term) {
  const Field* field = group.find(binding.name.value);
  if (field == nullptr || field->declaration().role == FieldRole::internal) {
    std::vector<std::string> names;
    for (const Field* other : group.fields()) {
      if (other->declaration().role != FieldRole::internal) names.push_back(other->name());
    }
    throw InputError(
        binding.name.where,
        fmt::format("the group '{}' has no field '{}'; {} (A new field is declared under 'fields' in "
                    "the manifest. The plugin '{}' is used at {}.)",
                    group.name(), binding.name.value, suggestion(binding.name.value, names), term.name,
                    term.where.text()));
  }
  const std::string scalar = name_of(field->scalar());
  switch (field->declaration().type) {
    case FieldType::real: return expect_type(binding, "real", scalar, true);
    case FieldType::vector: return expect_type(binding, "packed_vector", "packed_vector", true);
    case FieldType::matrix: return expect_type(binding, "matrix", "matrix", true);
    default: return expect_type(binding, scalar, scalar, true);
  }
}

/// The likeliest cause is a forgotten `const`, of which the rules for all passes know nothing.
void check_writable(const Binding& binding, const Group& group) {
  const Field& field = group.field(binding.name.value);
  const std::string& rate = field.declaration().rate;
  if (binding.parameter.is_const || (rate.empty() && &field != &group.position() && &field != &group.id()))
    return;
  throw InputError(
      binding.name.where,
      fmt::format(
          "a kernel under 'passes' cannot write '{}', which is read-only there; make it 'global const'{}",
          field.name(), rate.empty() ? "" : fmt::format(", and to change it, add to its rate '{}'", rate)));
}

/// `mass[j]` compiles, and even works as long as the only neighbours are the group's own.
void refuse_mixed_indices(const KernelSignature& signature, std::span<const Text> tokens) {
  const auto refuse = [&](const std::vector<Binding>& bindings, const std::string& index, bool is_own) {
    for (std::size_t k = 2; k + 3 < tokens.size(); ++k) {
      const auto found = std::ranges::find(bindings, tokens[k].value,
                                           [](const Binding& binding) { return binding.parameter.name; });
      const bool is_indexed = tokens[k + 1].value == "[" ||
                              (tokens[k + 1].value == "," && tokens[k - 2].value.ends_with("_vector"));
      if (found == bindings.end() || !is_indexed || tokens[k + 2].value != index) continue;
      throw InputError(
          tokens[k].where,
          fmt::format(
              fmt::runtime(is_own ? "'{0}' is the particle's own field, but '{1}' counts neighbours; to "
                                    "read theirs, take 'j_{0}' as a const argument too"
                                  : "'j_{0}' is the neighbours' field, but '{1}' counts the group's own "
                                    "particles; take '{0}' as an argument too"),
              found->name.value, index));
    }
  };
  for (std::size_t k = 0; k + 4 < tokens.size(); ++k) {
    if (tokens[k].value != "FOR_NEIGHBORS" || tokens[k + 3].value != ",") continue;
    refuse(signature.fields, tokens[k + 4].value, true);
    refuse(signature.neighbor_fields, tokens[k + 2].value, false);
  }
}

/// Where a loop goes through the neighbours of a neighbour.
std::optional<Location> find_second_ring(std::span<const Text> tokens) {
  std::set<std::string> neighbors;
  for (std::size_t k = 0; k + 4 < tokens.size(); ++k) {
    if (tokens[k].value == "FOR_PARTICLES") neighbors.clear();
    if (tokens[k].value != "FOR_NEIGHBORS" || tokens[k + 3].value != ",") continue;
    if (neighbors.contains(tokens[k + 2].value)) return tokens[k + 2].where;
    neighbors.insert(tokens[k + 4].value);
  }
  return {};
}

}  // namespace

KernelSignature::KernelSignature(const Model& model, const Term& term, NativePass::When of_when,
                                 const Kernel& kernel, std::span<const Text> tokens, const Location& where)
    : when(of_when), second_ring(find_second_ring(tokens)) {
  const auto takes = [&](const char* name) {
    return std::ranges::count(kernel.parameters(), name, &Kernel::Parameter::name) > 0;
  };
  if (!takes("sphagnum_count"))
    throw InputError(where,
                     "a kernel's arguments start with PARTICLES, and its body is FOR_PARTICLES(i) {...}");
  walks = takes("sphagnum_others");
  const std::map<std::string, ParameterType> types = value_types(model, term);
  for (const Kernel::Parameter& parameter : kernel.parameters()) {
    const std::string& name = parameter.name;
    if (name.starts_with("sphagnum_")) continue;
    const auto token = std::ranges::find(tokens, name, &Text::value);
    Binding binding{parameter, {name, token == tokens.end() ? where : token->where}};
    const auto refuse = [&](const std::string& why) {
      throw InputError(binding.name.where, fmt::format("'{}' {}", name, why));
    };
    const bool is_declared = std::ranges::count(term.fields, name, &FieldDeclaration::name) > 0;
    const bool is_value =
        types.contains(name) && (!parameter.is_pointer || types.at(name) == ParameterType::matrix);
    if (is_value) {
      if (name == "dt" && !term.parameters.contains(name) && when != NativePass::When::step)
        refuse("is known only in 'step'; elsewhere add to a rate, which the scheme integrates");
      check_value(binding, types.at(name), model.world);
      values.push_back(binding);
    } else if (name.starts_with(neighbor_prefix) && !is_declared) {
      if (!walks) refuse("is a field of the neighbours; add NEIGHBORS to the arguments, after PARTICLES");
      if (parameter.is_pointer && !parameter.is_const)
        refuse("is a field of the neighbours, which a kernel can only read; make it 'global const'");
      binding.name.value.erase(0, neighbor_prefix.size());
      neighbor_fields.push_back(binding);
    } else {
      // If it is no pointer, it is refused once the fields are known, with the better remedy.
      fields.push_back(binding);
    }
  }
  refuse_mixed_indices(*this, tokens);
}

void KernelSignature::check_fields(const Model& model, const Term& term) const {
  const std::map<std::string, ParameterType> types = value_types(model, term);
  for (const Group* group : term.groups) {
    for (const Binding& binding : fields) {
      const bool is_field = group->find(binding.name.value) != nullptr;
      if (!is_field && types.contains(binding.name.value))
        check_value(binding, types.at(binding.name.value), model.world);
      if (is_field || binding.parameter.is_pointer) {
        check_field(binding, *group, term);
        if (when == NativePass::When::evaluation) check_writable(binding, *group);
        continue;
      }
      std::vector<std::string> names;
      std::ranges::transform(types, std::back_inserter(names), [](const auto& entry) { return entry.first; });
      throw InputError(
          binding.name.where,
          fmt::format("there is no parameter '{}'; {} (A new one is declared under 'parameters' in "
                      "the manifest.)",
                      binding.name.value, suggestion(binding.name.value, names)));
    }
  }
  for (const Group* source : term.from) {
    for (const Binding& binding : neighbor_fields) check_field(binding, *source, term);
  }
}

}  // namespace sphagnum
