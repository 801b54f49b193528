#include "kernel_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "compiler/kernel_prelude.hpp"
#include "compiler/kernel_signature.hpp"
#include "embedded/kernels/core/runtime/join.cl.hpp"

namespace sphagnum {
namespace {

constexpr std::size_t plugin_group_size = 128;
/// No difference of two indices equals it.
constexpr std::size_t not_a_source = std::size_t{1} << 31;

/// The compiler would complain of the loop's own names, which mean nothing to the author.
void check_loop_arguments(const KernelSource& source, const std::string& macro) {
  std::ptrdiff_t unseen = std::ranges::count(source.tokens(), macro, &Text::value);
  const Text* lacking = nullptr;
  for (const std::string& kernel : source.kernel_names()) {
    const std::span<const Text> tokens = source.tokens_of(kernel);
    const std::ptrdiff_t uses = std::ranges::count(tokens, macro, &Text::value);
    const auto loop = std::ranges::find(tokens, "FOR_" + macro, &Text::value);
    if (uses == 0 && loop != tokens.end()) lacking = &*loop;
    unseen -= uses;
  }
  // If it stands outside the kernels too, a macro of the author's may bring it in.
  if (lacking != nullptr && unseen == 0)
    throw InputError(lacking->where, fmt::format("this loop needs {} among its kernel's arguments", macro));
}

Kernel compile_plugin(Model& model, const Term& term, const KernelSource& source, const Text& name) {
  for (const char* macro : {"PARTICLES", "NEIGHBORS"}) check_loop_arguments(source, macro);
  const std::string prelude = kernel_prelude(model, term, source);
  // Else 0.5 would be a double, which is slow on a GPU, and cannot multiply a vector of floats.
  const char* options = model.world.real == Scalar::float32 ? "-cl-single-precision-constant" : "";
  try {
    return {model.device, {{"prelude", prelude}, source.source()}, name.value, {}, options};
  } catch (const Error& error) {
    const std::string log = error.what();
    if (log.find("has no kernel named") != std::string::npos) {
      throw InputError(name.where, fmt::format("'{}' has no 'kernel void {}'; {}", source.where().file,
                                               name.value, suggestion(name.value, source.kernel_names())));
    }
    throw source.blame(log);
  }
}

/// One field of several groups, end to end.
Array join_fields(const Groups& groups, const std::string& name) {
  const Field& model = groups[0]->field(name);
  std::size_t size = 0;
  for (const Group* group : groups) size += group->size();
  Array whole(groups[0]->device(), model.scalar(), size, model.components());
  const Kernel join(whole.device(), {embedded::join_cl}, "join", {{"SCALAR", name_of(model.scalar())}});
  std::size_t first = 0;
  for (const Group* group : groups) {
    const std::size_t scalars = group->size() * static_cast<std::size_t>(model.components());
    join.launch(
        scalars,
        {{"size", scalars}, {"part", group->field(name).values()}, {"first", first}, {"whole", whole}});
    first += scalars;
  }
  return whole;
}

class KernelPass {
 public:
  KernelPass(Model& model, Term term, const KernelSource& source, const Text& name, NativePass::When when)
      : model_(model),
        term_(std::move(term)),
        kernel_(compile_plugin(model, term_, source, name)),
        signature_(
            model, term_, when, kernel_, source.tokens_of(name.value),
            source.tokens_of(name.value).empty() ? name.where : source.tokens_of(name.value)[0].where) {
    for (const KernelSignature::Binding& value : signature_.values) {
      for (Group* group : term_.groups) add_constant(*group, value);
    }
  }

  NativePass access() const {
    NativePass pass{.when = signature_.when};
    for (const auto& [parameter, name] : signature_.fields) {
      if (parameter.is_const || pass.when != NativePass::When::evaluation) pass.reads.push_back(name);
      if (!parameter.is_const) pass.writes.push_back(name);
    }
    for (const auto& binding : signature_.neighbor_fields) pass.neighbor_reads.push_back(binding.name);
    if (signature_.walks) pass.neighbor_reads.push_back({"position", term_.where});
    return pass;
  }

  void check() const {
    signature_.check_fields(model_, term_);
    // Only the launched group's particles have lists here.
    if (signature_.second_ring && !term_.from.empty() &&
        (term_.from.size() > 1 || term_.groups != term_.from)) {
      throw InputError(
          *signature_.second_ring,
          fmt::format("'{}' walks the neighbours of a neighbour, which works only within one group, on "
                      "one rank and without openings; use two kernels, and let the second read what the "
                      "first has summed",
                      term_.name));
    }
    for (const auto& [parameter, name] : signature_.neighbor_fields) {
      for (const Group* source : term_.from) {
        if (source->field(name.value).components() == term_.from[0]->field(name.value).components()) continue;
        throw InputError(name.where,
                         fmt::format("'{}' has another length in '{}' than in '{}'; make them alike",
                                     name.value, source->name(), term_.from[0]->name()));
      }
    }
  }

  void run(const NativePass::Call& call) const {
    // Neighbours are seen as they were before the pass, whichever group goes first.
    std::deque<Array> copies;
    std::vector<Argument> shared;
    shared.reserve(signature_.neighbor_fields.size() + 1);
    for (const auto& [parameter, name] : signature_.neighbor_fields)
      shared.emplace_back(parameter.name, neighbor_array(name.value, parameter.type, copies));
    if (signature_.walks) shared.emplace_back("sphagnum_others", neighbor_array("position", "", copies));
    for (Group* group : call.groups) launch(*group, call, shared);
  }

 private:
  bool is_built_in(const std::string& name, std::initializer_list<std::string_view> among) const {
    return !term_.parameters.contains(name) && std::ranges::count(among, name) > 0;
  }

  void add_constant(Group& group, const KernelSignature::Binding& value) {
    const auto& [name, where, runs] = value.name;
    if (is_built_in(name, {"t", "dt", "origin"})) return;
    const std::string formula = is_built_in(name, {"rest_density", "is_fluid"}) ? "i." + name : name;
    const std::optional<std::vector<double>> numbers = constant_value(model_, term_, group, {formula, where});
    if (!numbers) {
      throw InputError(where,
                       fmt::format("a kernel's parameter is constant, but the scene lets '{}' vary; give "
                                   "it as a number, or compute it in the kernel",
                                   name));
    }
    constants_[{&group, name}] = *numbers;
    if (!value.parameter.is_pointer) return;
    Array matrix(model_.device, model_.world.real, numbers->size());
    matrix.write_converted(*numbers);
    matrices_.emplace(name, std::move(matrix));
  }

  const Array& neighbor_array(const std::string& name, const std::string& type,
                              std::deque<Array>& copies) const {
    if (term_.from.empty()) {
      // Never read, but it must have the argument's type.
      const Scalar whole = type == "int" ? Scalar::int32 : Scalar::int64;
      return copies.emplace_back(model_.device, type == "int" || type == "long" ? whole : model_.world.real);
    }
    const bool is_written =
        std::ranges::any_of(signature_.fields, [&](const KernelSignature::Binding& binding) {
          return binding.name.value == name && !binding.parameter.is_const;
        });
    if (term_.from.size() == 1 && !is_written) return term_.from[0]->field(name).values();
    return copies.emplace_back(join_fields(term_.from, name));
  }

  Argument value_argument(const Group& group, const NativePass::Call& call, const std::string& name) const {
    const Vector& origin = model_.world.origin;
    if (is_built_in(name, {"t", "dt"})) return {name, name == "t" ? call.time : call.step};
    if (is_built_in(name, {"origin"}))
      return {name, std::vector(origin.begin(), origin.begin() + group.dimensions())};
    if (model_.changed_parameters.contains({term_.role.stage_key, name}))
      return {name, model_.parameter(term_, name).numbers};
    if (matrices_.contains(name)) return {name, matrices_.at(name)};
    return {name, constants_.at({&group, name})};
  }

  void launch(Group& group, const NativePass::Call& call, std::vector<Argument> arguments) const {
    if (group.size() == 0) return;
    arguments.emplace_back("sphagnum_count", group.size());
    for (const auto& [parameter, name] : signature_.fields) {
      Field& field = group.field(name.value);
      arguments.emplace_back(parameter.name, parameter.is_const ? field.values() : field.edit());
    }
    for (const auto& binding : signature_.values)
      arguments.push_back(value_argument(group, call, binding.name.value));
    std::deque<std::string> names;
    if (signature_.walks) {
      std::size_t first = 0;
      std::size_t self = not_a_source;
      for (std::size_t k = 0; k < term_.from.size(); first += term_.from[k++]->size()) {
        if (term_.from[k] == &group) self = first;
        arguments.emplace_back(names.emplace_back(fmt::format("sphagnum_list{}_first", k)), first);
        for (const auto& [ending, array] : call.search->arrays({&group, term_.from[k], call.radius}))
          arguments.emplace_back(names.emplace_back(fmt::format("sphagnum_list{}{}", k, ending)), *array);
      }
      arguments.emplace_back("sphagnum_self", self);
      arguments.emplace_back("sphagnum_points", group.position().values());
    }
    kernel_.launch(group.size(), kernel_.group_size_up_to(plugin_group_size), arguments);
  }

  const Model& model_;
  Term term_;
  Kernel kernel_;
  KernelSignature signature_;
  std::map<std::pair<const Group*, std::string>, std::vector<double>> constants_;
  /// A struct cannot be passed by value.
  std::map<std::string, Array> matrices_;
};

}  // namespace

NativePass compile_kernel_pass(Model& model, const Term& term, const KernelSource& source, const Text& name,
                               NativePass::When when) {
  const auto kernel = std::make_shared<const KernelPass>(model, term, source, name, when);
  NativePass pass = kernel->access();
  pass.run = [kernel](const NativePass::Call& call) { kernel->run(call); };
  pass.check = [kernel] { kernel->check(); };
  return pass;
}

}  // namespace sphagnum
