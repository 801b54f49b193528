#include "update_analysis.hpp"

#include "program/term_uses.hpp"
#include "sums.hpp"

namespace sphagnum {
namespace {

using formula::NodeId;
using formula::Operation;

bool is_remainder(const Field& field) { return field.name().starts_with("_remainder_"); }

/// A group's fields before and after some updates.
struct SymbolicParticle {
  /// Fields for which `is_zero` holds start at zero, and the others as unknowns.
  SymbolicParticle(formula::Graph& of_graph, std::function<bool(const Field&)> of_is_zero)
      : graph(of_graph), is_zero(std::move(of_is_zero)) {}

  formula::Value& value_of(Field& field) {
    if (after.contains(&field)) return after.at(&field);
    formula::Value value = unknown_value(graph, field, formula::varies::with_self);
    for (formula::Number& part : value.parts) part = is_zero(field) ? part.constant(0) : part;
    return after[&field] = before[&field] = value;
  }

  void run(const Model& model, const Block& block, bool is_zero_step) {
    TermScope scope(graph, model, block,
                    {block.group, [&](Field& field, const Location&) { return value_of(field); }});
    if (is_zero_step) scope.step = scope.constant(0);
    scope.execute(block.statements,
                  [&](const TermScope::Change& change) { apply_change(change, value_of(*change.field)); });
  }

  formula::Graph& graph;
  std::function<bool(const Field&)> is_zero;
  std::map<Field*, formula::Value> before;
  std::map<Field*, formula::Value> after;
};

/// From unknowns to their factors, which are the same for all particles.
using LinearForm = std::map<NodeId, NodeId>;

LinearForm combined(formula::Graph& graph, Operation operation, LinearForm left, const LinearForm& right) {
  for (const auto& [unknown, factor] : right) {
    NodeId& sum = left.try_emplace(unknown, graph.constant(0)).first->second;
    sum =
        operation == Operation::subtract && sum == factor ? graph.constant(0) : graph(operation, sum, factor);
  }
  std::erase_if(left, [&](const auto& entry) { return graph.constant_of(entry.second) == 0.0; });
  return left;
}

std::optional<LinearForm> linear_form(formula::Graph& graph, NodeId root) {
  const auto is_shared = [&](NodeId id) { return graph[id].particles() == 0; };
  std::map<NodeId, LinearForm> forms{{graph.constant(0), {}}};
  for (const NodeId id : graph.needed({&root, 1}, is_shared)) {
    if (is_shared(id)) continue;
    const formula::Node node = graph[id];
    auto [a, b, unused] = node.slots;
    if (node.operation == Operation::multiply && is_shared(a)) std::swap(a, b);
    const bool is_sum = node.operation == Operation::add || node.operation == Operation::subtract;
    const bool is_scaled =
        (node.operation == Operation::multiply || node.operation == Operation::divide) && is_shared(b);
    if (node.operation == Operation::input) {
      forms[id] = {{id, graph.constant(1)}};
    } else if (node.operation == Operation::negate && forms.contains(a)) {
      forms[id] = combined(graph, Operation::subtract, {}, forms.at(a));
    } else if (is_sum && forms.contains(a) && forms.contains(b)) {
      forms[id] = combined(graph, node.operation, forms.at(a), forms.at(b));
    } else if (is_scaled && forms.contains(a)) {
      for (auto& entry : forms[id] = forms.at(a)) entry.second = graph(node.operation, entry.second, b);
    }
  }
  return forms.contains(root) ? std::optional(forms.at(root)) : std::nullopt;
}

/// The factor of each vector field in the change of another, if that is the same along all axes.
std::optional<std::map<Field*, NodeId>> factors_in_change(SymbolicParticle& particle, Field& changed) {
  std::map<Field*, NodeId> factors;
  const formula::Value after = particle.value_of(changed);
  for (std::size_t axis = 0; axis < after.parts.size(); ++axis) {
    std::optional<LinearForm> form =
        linear_form(particle.graph, (after.parts[axis] - particle.before.at(&changed).parts[axis]).id);
    if (!form) return {};
    std::map<Field*, NodeId> along_axis;
    for (const auto& [field, value] : particle.before) {
      if (value.rank != formula::Rank::vector) continue;
      if (const auto share = form->extract(value.parts[axis].id)) along_axis[field] = share.mapped();
    }
    if (!form->empty() || (axis > 0 && along_axis != factors)) return {};
    factors = along_axis;
  }
  return factors;
}

bool moves(const Work& work, Part part, Group& group) {
  return std::ranges::any_of(work.blocks, [&](const Block& block) {
    return block.part == part && block.access.writes.contains(&group.position());
  });
}

}  // namespace

bool updates_use_parameters(const Model& model, const Work& work) {
  bool uses_one = false;
  for (const Block& block : work.blocks) {
    const auto look = [&](const formula::Expression& part) {
      const bool is_parameter =
          block.term->parameters.contains(part.word) || model.definitions.contains(part.word);
      uses_one = uses_one || (part.form == formula::Expression::Form::name && is_parameter);
    };
    for (const formula::Statement& statement : block.statements) {
      if (block.is_update() && block.is_generated) walk_through(*block.term, statement.value, look);
    }
  }
  return uses_one;
}

bool updates_vanish_at_zero_step(const Model& model, const Work& work) {
  if (updates_use_parameters(model, work)) return false;
  formula::Graph graph;
  for (const Block& block : work.blocks) {
    if (!block.is_update()) continue;
    SymbolicParticle particle(graph, is_remainder);
    particle.run(model, block, true);
    for (const auto& [field, value] : particle.after) {
      const auto id = &formula::Number::id;
      if (!is_remainder(*field) &&
          !std::ranges::equal(value.parts, particle.before.at(field).parts, {}, id, id))
        return false;
    }
  }
  return true;
}

std::optional<std::vector<MoveShare>> linear_move(formula::Graph& graph, const Model& model, const Work& work,
                                                  Part part, Group& group) {
  Field* owed = group.find(remainder_name(group.position()));
  SymbolicParticle particle(graph, [&](const Field& field) { return &field == owed; });
  for (const Block& block : work.blocks) {
    if (block.part != part || block.group != &group || !block.is_update()) continue;
    // Its factors would be known only halfway through the stretch.
    if (!block.access.global_reads.empty() && moves(work, part, group)) return {};
    particle.run(model, block, false);
  }
  std::vector<MoveShare> shares;
  for (Field* changed : {&group.position(), owed}) {
    if (changed == nullptr) continue;
    std::optional<std::map<Field*, NodeId>> factors = factors_in_change(particle, *changed);
    if (!factors || factors->contains(&group.position())) return {};
    for (Field* field : group.fields()) {
      if (!factors->contains(field)) continue;
      MoveShare& share = shares.emplace_back(MoveShare{factors->at(field), {field}});
      const auto remainder = factors->find(group.find(remainder_name(*field)));
      if (remainder == factors->end() || remainder->second != share.factor) continue;
      share.fields.push_back(remainder->first);
      factors->erase(remainder);
    }
  }
  return shares;
}

}  // namespace sphagnum
