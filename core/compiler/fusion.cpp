// Runs the blocks symbolically, so that each field is loaded and stored at most once in a kernel.
#include "fusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sphagnum/internal/solid_mover.hpp>
#include <utility>

#include "adapters/internals.hpp"
#include "sums.hpp"
#include "term_scope.hpp"

namespace sphagnum {
namespace {

using formula::NodeId;
using formula::Number;
using formula::Value;

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

class Fuser {
 public:
  Fuser(const Context& context, const Work& work, Fusion& fusion)
      : context_(context), work_(work), fusion_(fusion), graph_(fusion.graph) {
    for (const auto& entry : context.internals().buffers) {
      groups_.insert(groups_.end(), {&entry.second.buffer.particles, &entry.second.newcomers});
    }
    for (const Block& block : work.blocks) {
      for (const auto& write : block.access.writes) written_.insert(write.first);
      if (std::ranges::count(groups_, block.group) == 0) groups_.push_back(block.group);
    }
  }

  void run() {
    const std::span blocks(work_.blocks);
    bool has_reset = false;
    for (std::size_t first = 0, last = 0; first < blocks.size(); first = last) {
      const Block& block = blocks[last++];
      if (block.part > Part::lead && !std::exchange(has_reset, true)) {
        reset_rates();
        audit_energy();
      }
      if (block.native != nullptr) {
        while (last < blocks.size() && blocks[last].native == block.native) ++last;
        run_native(blocks.subspan(first, last - first));
        continue;
      }
      while (block.part == Part::pair && last < blocks.size() && blocks[last].part == Part::pair &&
             blocks[last].slot == block.slot)
        ++last;
      block.part == Part::pair ? run_pairs(blocks.subspan(first, last - first)) : run_particles(block);
    }
    for (const Work::Measure& measure : work_.measures) take(measure);
    for (Group* group : groups_) {
      if (work_.broken_result && !is_buffer(context_, *group)) watch(*group);
      close(*group, true);
    }
  }

 private:
  struct State {
    std::optional<std::size_t> kernel;
    /// What the open kernel knows, and which of that is not yet in memory.
    std::map<Field*, Value> values;
    std::set<Field*> changed;
  };

  Number constant(double value, formula::Kind kind = formula::Kind::real) {
    return {&graph_, graph_.constant(value, kind)};
  }

  FusedKernel& kernel_of(Group& group) {
    std::optional<std::size_t>& kernel = states_[&group].kernel;
    if (!kernel) {
      kernel = fusion_.kernels.size();
      fusion_.kernels.push_back({.group = &group, .wave = wave_});
    }
    return fusion_.kernels[*kernel];
  }

  void credit(const Block& block) {
    add_name(kernel_of(*block.group).stages, block.term->stage);
    add_name(kernel_of(*block.group).terms, block.term->name);
  }

  Value& read(Group& group, Field& field) {
    const auto [found, is_new] = states_[&group].values.try_emplace(&field);
    Value& value = found->second;
    if (!is_new) return value;
    if (!written_.contains(&field)) fusion_.assumptions[&field] = field.uniform();
    if (field.uniform() && !written_.contains(&field)) {
      value.rank = rank_of(field);
      for (const double number : *field.uniform()) value.parts.push_back(constant(number, kind_of(field)));
      return value;
    }
    value = unknown_value(graph_, field, formula::varies::with_self);
    for (int k = 0; k < field.components(); ++k)
      kernel_of(group).loads[value.parts[static_cast<std::size_t>(k)].id] = {&field, k};
    return value;
  }

  Value& change(Group& group, Field& field) {
    states_[&group].changed.insert(&field);
    return read(group, field);
  }

  /// The same for a field that no block writes.
  Value& change_internal(Group& group, Field& field) {
    written_.insert(&field);
    return change(group, field);
  }

  TermScope::Particle particle(Group& group) {
    return {&group, [this, &group](Field& field, const Location&) { return read(group, field); }};
  }

  /// The field for the force of a group's particles on a solid, if anyone wants that.
  Field* reaction_field(const Group& group, const Group& solid) const {
    return context_.internals().solids->watches(solid) ? group.find(reaction_field_name(solid)) : nullptr;
  }

  void add_reactions(Group& group, const FusedKernel& kernel) {
    Field* acceleration = group.find("acceleration");
    if (kernel.loops.empty() || !states_[&group].changed.contains(acceleration)) return;
    for (const Group* solid : context_.groups) {
      Field* reaction = reaction_field(group, *solid);
      if (reaction == nullptr) continue;
      const Number mass = read(group, group.field("mass")).parts[0];
      Value& force = change(group, *reaction);
      for (std::size_t k = 0; k < force.parts.size(); ++k)
        force.parts[k] =
            force.parts[k] - mass * share_of(kernel, *solid, read(group, *acceleration).parts[k]);
    }
  }

  /// Ends a group's kernel. Constants, such as a rate's zero, wait for a later kernel rather than pass
  /// through memory.
  void close(Group& group, bool is_last) {
    State& state = states_[&group];
    if (state.kernel) add_reactions(group, fusion_.kernels[*state.kernel]);
    for (Field* field : group.fields()) {
      if (state.changed.contains(field)) {
        std::vector<NodeId> ids;
        for (const Number part : state.values.at(field).parts) ids.push_back(part.id);
        if (!is_last && std::ranges::all_of(ids, [&](NodeId id) { return graph_[id].particles() == 0; }))
          continue;
        kernel_of(group).stores.push_back({field, ids});
      }
      state.changed.erase(field);
      state.values.erase(field);
    }
    state.kernel.reset();
  }

  /// A rate or scratch field starts at the identity of the first thing that a pass does to it.
  void reset_rates() {
    std::set<Field*> done;
    for (const Block& block : work_.blocks) {
      for (const auto& [field, write] : block.access.writes) {
        if (block.part <= Part::lead || !starts_afresh(*field) || !done.insert(field).second) continue;
        const double identity = identity_of(write.action, kind_of(*field));

        const auto components = static_cast<std::size_t>(field->components());
        states_[block.group].values[field] = {rank_of(*field),
                                              std::vector(components, constant(identity, kind_of(*field)))};
        states_[block.group].changed.insert(field);
      }
    }
    for (Group* group : context_.groups) {
      for (const Group* solid : context_.groups) {
        Field* reaction = reaction_field(*group, *solid);
        if (reaction == nullptr || !done.contains(group->find("acceleration"))) continue;
        states_[group].values[reaction] = {formula::Rank::vector,
                                           std::vector(context_.world.axes(), constant(0))};
        states_[group].changed.insert(reaction);
        written_.insert(reaction);
      }
    }
  }

  /// In a replay, notes a test's number in the particles that have failed no earlier one.
  void trace(Group& group, Number has_failed, bool is_fatal, FaultTrace::Test test) {
    std::vector<FaultTrace::Test>& tests = context_.internals().trace->tests;
    tests.push_back(std::move(test));
    Number& first = change_internal(group, FaultTrace::field(group, is_fatal)).parts[0];
    first = (!first && has_failed)
                .choose(constant(static_cast<double>(tests.size()), formula::Kind::integer), first);
  }

  void trace_write(const Block& block, Field& field) {
    if (!context_.internals().trace || !is_real(field.scalar()) ||
        field.declaration().role == FieldRole::internal)
      return;
    Number magnitude = constant(0);
    for (const Number part : read(*block.group, field).parts)
      magnitude = magnitude + part.apply(formula::Operation::abs);
    const Number is_endless = !(magnitude < std::numeric_limits<double>::infinity());
    const Access::Write& write = block.access.writes.at(&field);
    const FaultTrace::Test test{
        fmt::format("'{}'{} made '{}' non-finite", block.term->name,
                    write.where.file.empty() ? "" : " (" + write.where.text() + ")", field.name()),
        &field, &block.access};
    const bool is_watched = field.declaration().role <= FieldRole::rate;
    if (is_watched)
      trace(*block.group,
            must_be_finite(*block.group, field) ? is_endless
                                                : !magnitude.apply(formula::Operation::equal, magnitude),
            true, test);
    // The least of no neighbours is infinite by right.
    if (write.action != Action::min && write.action != Action::max)
      trace(*block.group, is_endless, false, test);
  }

  /// In the replay of a blow-up, the energy of a group's particles. Only the last evaluation of a step
  /// counts.
  const EnergyFormula* audited(Group& group) {
    const Context::Internals& internals = context_.internals();
    if (!internals.audit || !work_.broken_result ||
        std::ranges::count(internals.energy_model.groups, &group) == 0)
      return nullptr;
    return &energies_.try_emplace(&group, graph_, context_, internals.energy_model, group).first->second;
  }

  EnergyFormula::Reader reader_of(Group& group) {
    return [this, &group](Field& field) { return read(group, field); };
  }

  void audit_energy() {
    for (Group* group : context_.groups) {
      const EnergyFormula* energy = audited(*group);
      if (energy == nullptr) continue;
      const Number value = energy->value(reader_of(*group));
      change_internal(*group, EnergyAudit::energy_field(*group)).parts[0] = value;
    }
  }

  bool does_work(const Block& block, const Field& field) {
    const EnergyFormula* energy = audited(*block.group);
    // A pass does work through a rate, and `step` through the state itself.
    return energy != nullptr && energy->is_changed_by(field) &&
           (starts_afresh(field) ? block.is_pass() : block.part == Part::step);
  }

  /// Books the work that a block has done by changing a field from the value `before`.
  void audit_write(const Block& block, Field& field, const Value& before) {
    if (!does_work(block, field)) return;
    Group& group = *block.group;
    const Number work = audited(group)->work(field, before, {&graph_, fusion_.step}, reader_of(group));
    Number& sum = change_internal(group, context_.internals().audit->work_field(block, field)).parts[0];
    sum = sum + work;
  }

  /// Where a field's value from before a native pass waits for the audit.
  static Field& earlier_copy(Group& group, const Field& field) {
    return group.declare(
        {.name = "_earlier_" + field.name(), .type = field.declaration().type, .role = FieldRole::internal});
  }

  void wrap(Value& position) {
    const World& world = context_.world;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const double period = world.period(axis);
      if (period == 0) continue;
      Number& part = position.parts[axis];
      const Number turns = 1 / period * (part - (world.periodic.min.at(axis) - world.origin.at(axis)));
      part = part - period * turns.apply(formula::Operation::floor);
    }
  }

  void run_particles(const Block& block) {
    Group& group = *block.group;
    credit(block);
    std::map<Field*, Value> before;
    TermScope scope(graph_, context_, *block.term, block.part, particle(group), {},
                    block.part == Part::step ? fusion_.end_time : fusion_.time,
                    block.part == Part::lead && is_buffer(context_, group) ? fusion_.elapsed : fusion_.step);
    scope.execute(block.statements, [&](const TermScope::Change& edit) {
      Value& value = change(group, edit.field);
      before.try_emplace(&edit.field, value);
      for (std::size_t k = 0; k < edit.parts.size(); ++k) {
        Number& part = value.parts[edit.first + k];
        part = edit.action == Action::assign ? edit.parts[k]
                                             : part.apply(operation_of(edit.action), edit.parts[k]);
      }
    });
    if (before.contains(&group.position())) wrap(change(group, group.position()));
    for (Field* field : group.fields()) {
      if (!before.contains(field)) continue;
      // The first evaluation is no step. Skipping these at run time spares compiling every kernel twice.
      for (std::size_t k = 0; block.part == Part::step && k < before[field].parts.size(); ++k) {
        Number& part = change(group, *field).parts[k];
        part = (0.0 < Number{&graph_, fusion_.step}).choose(part, before[field].parts[k]);
      }
      trace_write(block, *field);
      audit_write(block, *field, before[field]);
    }
  }

  void run_native(std::span<const Block> blocks) {
    for (const Block& block : blocks) {
      for (Field* field : block.group->fields()) {
        if (!block.access.writes.contains(field) || !does_work(block, *field)) continue;
        change_internal(*block.group, earlier_copy(*block.group, *field)) = read(*block.group, *field);
      }
    }
    for (Group* group : groups_) close(*group, true);
    const Term& term = *blocks[0].term;
    fusion_.kernels.push_back(
        {.group = blocks[0].group, .wave = ++wave_, .stages = {term.stage}, .terms = {term.name}});
    ++wave_;
    for (const Block& block : blocks) fusion_.kernels.back().native_blocks.push_back(&block);
    for (const Block& block : blocks) {
      Field& position = block.group->position();
      if (block.access.writes.contains(&position)) wrap(change(*block.group, position));
      for (Field* field : block.group->fields()) {
        if (!block.access.writes.contains(field)) continue;
        trace_write(block, *field);
        if (does_work(block, *field))
          audit_write(block, *field, read(*block.group, earlier_copy(*block.group, *field)));
      }
    }
  }

  /// A source's fields as its neighbours will see them: as they are now, before the slot.
  std::map<Field*, Value> snapshot(Group& source, std::span<const Block> blocks) {
    std::map<Field*, Value> values;
    for (Field* field : source.fields()) {
      const auto reads_it = [&](const Block& block) { return block.access.neighbor_reads.contains(field); };
      if (field != &source.position() && std::ranges::none_of(blocks, reads_it)) continue;
      Value& value = values[field] = read(source, *field);
      for (std::size_t k = 0; k < value.parts.size(); ++k) {
        NodeId& id = value.parts[k].id;
        if (graph_[id].particles() == 0) continue;
        const auto [input, is_new] = neighbor_inputs_.try_emplace(id);
        if (is_new) {
          const std::optional<int> axis =
              value.rank == formula::Rank::vector ? std::optional(static_cast<int>(k)) : std::nullopt;
          input->second = graph_.input(kind_of(*field), formula::varies::with_neighbor, axis);
          fusion_.neighbor_values[input->second] = id;
        }
        id = input->second;
      }
    }
    return values;
  }

  /// What a slot's blocks gather in one loop, into one component, in one way.
  struct Gathered {
    std::size_t loop;
    Field* field;
    std::size_t component;
    Action action;
    Number contribution;
    /// The first that adds to it. In a replay each has its own.
    const Block* block;
  };

  void gather_pairs(const Block& block, Group& source, std::size_t packing_kernel,
                    const std::map<Field*, Value>& seen, std::vector<Gathered>& gathered) {
    const TermScope::Particle neighbor{&source,
                                       [&](Field& field, const Location&) { return seen.at(&field); }};
    TermScope scope(graph_, context_, *block.term, Part::pair, particle(*block.group), neighbor, fusion_.time,
                    fusion_.step);
    const PairSearch::Pairs pairs{block.group, &source, scope.radius()};
    std::vector<FusedLoop>& loops = kernel_of(*block.group).loops;
    const auto loop =
        static_cast<std::size_t>(std::ranges::find(loops, pairs, &FusedLoop::pairs) - loops.begin());
    if (loop == loops.size())
      loops.push_back({pairs, block.term->where, packing_kernel, scope.squared_distance().id});
    const bool is_replay = context_.internals().trace || context_.internals().audit;
    scope.execute(block.statements, [&](const TermScope::Change& edit) {
      for (std::size_t k = 0; k < edit.parts.size(); ++k) {
        const Gathered next{loop, &edit.field, edit.first + k, edit.action, edit.parts[k], &block};
        const auto same = std::ranges::find_if(gathered, [&](const Gathered& other) {
          return other.loop == loop && other.field == next.field && other.component == next.component &&
                 other.action == next.action && (other.block == &block || !is_replay);
        });
        if (same == gathered.end()) {
          gathered.push_back(next);
        } else {
          same->contribution = same->contribution.apply(operation_of(edit.action), next.contribution);
        }
      }
    });
  }

  /// Returns what the loop will have gathered.
  Number add_sum(FusedLoop& loop, const Gathered& sum) {
    const Number result{&graph_, graph_.input(kind_of(*sum.field), formula::varies::with_self)};
    const auto [of_pair, of_self] = formula::factor(graph_, sum.contribution.id, sum.action == Action::add);
    loop.sums.push_back({sum.action, of_pair, result.id});
    const Number scaled = result * result.with(of_self);
    if (graph_.constant_of(of_self)) return scaled;
    // With no neighbours the sum is zero, even where the factor is not finite.
    return result.apply(formula::Operation::equal, constant(0)).choose(result, scaled);
  }

  void run_pairs(std::span<const Block> blocks) {
    std::map<Group*, std::pair<std::size_t, std::map<Field*, Value>>> sources;
    for (const Block& block : blocks) {
      for (Group* source : block.term->from) {
        if (sources.contains(source)) continue;
        kernel_of(*source);
        sources[source] = {*states_[source].kernel, snapshot(*source, blocks)};
      }
    }
    Groups targets;
    std::ranges::copy_if(groups_, std::back_inserter(targets), [&](const Group* group) {
      return std::ranges::any_of(
          blocks, [&](const Block& block) { return block.group == group && !block.term->from.empty(); });
    });
    for (Group* target : targets) close(*target, false);
    // The search runs after a source's kernel, and must not find it moved on already.
    for (const Block& block : work_.blocks) {
      if (block.part > Part::after && sources.contains(block.group) &&
          block.access.writes.contains(&block.group->position()))
        close(*block.group, false);
    }
    ++wave_;
    for (Group* target : targets) {
      std::vector<Gathered> gathered;
      for (const Block& block : blocks) {
        if (block.group != target) continue;
        credit(block);
        for (Group* source : block.term->from)
          gather_pairs(block, *source, sources[source].first, sources[source].second, gathered);
      }
      for (const Gathered& sum : gathered) {
        if (sum.action == Action::add && graph_.constant_of(sum.contribution.id) == 0.0) continue;
        const Value before = read(*target, *sum.field);
        Number& part = change(*target, *sum.field).parts[sum.component];
        part = part.apply(operation_of(sum.action), add_sum(kernel_of(*target).loops[sum.loop], sum));
        trace_write(*sum.block, *sum.field);
        audit_write(*sum.block, *sum.field, before);
      }
      std::erase_if(kernel_of(*target).loops, [](const FusedLoop& loop) { return loop.sums.empty(); });
    }
  }

  void add_maximum(Group& group, std::size_t result, Number value) {
    if (graph_.constant_of(value.id) != 0.0)
      kernel_of(group).maxima[result] = graph_.convert(value.id, formula::Kind::real);
  }

  void take(const Work::Measure& measure) {
    TermScope scope(graph_, context_, *measure.term, Part::after, particle(*measure.group), {},
                    fusion_.end_time, fusion_.step);
    Number value = scope.lower_number(measure.formula);
    if (measure.is_limit && context_.internals().trace) {
      trace(*measure.group, !(Number{&graph_, fusion_.shortest_step} < value), true,
            {fmt::format("the 'time_step' of '{}' ({}) collapsed", measure.term->name,
                         measure.term->time_step.where.text())});
    }
    if (measure.is_limit) value = constant(1) / value.apply(formula::Operation::max, constant(0));
    if (graph_[value.id].particles() == 0) {
      fusion_.host_measures.emplace_back(&measure, value.id);
    } else {
      add_maximum(*measure.group, measure.result, value);
    }
  }

  void watch(Group& group) {
    Number magnitudes = constant(0);
    Number is_broken = constant(0, formula::Kind::boolean);
    for (Field* field : group.fields()) {
      if (!written_.contains(field) || field->declaration().role > FieldRole::rate ||
          !is_real(field->scalar()))
        continue;
      for (const Number part : read(group, *field).parts) {
        if (must_be_finite(group, *field)) {
          magnitudes = magnitudes + part.apply(formula::Operation::abs);
        } else {
          is_broken = is_broken || !part.apply(formula::Operation::equal, part);
        }
      }
    }
    add_maximum(group, *work_.broken_result,
                is_broken || !(magnitudes < std::numeric_limits<double>::infinity()));
    if (!work_.outside_result || !written_.contains(&group.position())) return;
    const World& world = context_.world;
    Number is_outside = constant(0, formula::Kind::boolean);
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      if (world.period(axis) > 0) continue;
      const Number part = read(group, group.position()).parts[axis];
      is_outside = is_outside || part < world.domain->min.at(axis) - world.origin.at(axis) ||
                   world.domain->max.at(axis) - world.origin.at(axis) < part;
    }
    kernel_of(group).stores.push_back(
        {&inside_flag(group), {graph_.convert((!is_outside).id, formula::Kind::integer)}});
    add_maximum(group, *work_.outside_result, is_outside);
  }

  const Context& context_;
  const Work& work_;
  Fusion& fusion_;
  formula::Graph& graph_;
  /// With those of open boundaries, and particles that a host is adding.
  Groups groups_ = context_.groups;
  std::set<const Field*> written_;
  std::map<Group*, State> states_;
  std::map<NodeId, NodeId> neighbor_inputs_;
  std::map<Group*, EnergyFormula> energies_;
  int wave_ = 0;
};

}  // namespace

std::vector<NodeId> FusedLoop::roots() const {
  std::vector<NodeId> ids{squared_distance};
  std::ranges::transform(sums, std::back_inserter(ids), &Sum::contribution);
  return ids;
}

Field& inside_flag(Group& group) {
  return group.declare({.name = "_inside", .type = FieldType::integer, .role = FieldRole::internal});
}

std::unique_ptr<Fusion> fuse(const Context& context, const Work& work) {
  auto fusion = std::make_unique<Fusion>();
  Fuser(context, work, *fusion).run();
  pack_records(context, *fusion);
  std::erase_if(fusion->kernels, [](const FusedKernel& kernel) {
    return kernel.stores.empty() && kernel.maxima.empty() && kernel.native_blocks.empty();
  });
  return fusion;
}

}  // namespace sphagnum
