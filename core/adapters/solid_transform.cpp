#include "solid_transform.hpp"

#include <fmt/format.h>
#include <numeric>
#include <sphagnum/internal/true_shape.hpp>

#include "internals.hpp"
#include "reactions.hpp"
#include "runtime/native_pass.hpp"

namespace sphagnum {
namespace {

/// Such work, as a sub-step is, does not need walls and bodies to be placed.
bool is_among_deformables(const Work& work) {
  const auto is_deformable = [](const Group* group) { return group->kind() == GroupKind::deformable; };
  return !work.blocks.empty() && std::ranges::all_of(work.blocks, [&](const Block& block) {
    return is_deformable(block.group) && std::ranges::all_of(block.sources, is_deformable);
  });
}

class SolidSteps : public Extension {
 public:
  SolidSteps(const Context& context, const Work& work, const ForceSets& sets)
      : globals_(model_of(context).globals),
        solids_(*context.internals().solids),
        work_(work),
        reactions_(solids_, sets),
        is_among_deformables_(!work.ends_step && is_among_deformables(work)) {}

  void before_passes(KernelBuilder& kernels) override { reactions_.reset(kernels); }
  void before_stores(KernelBuilder& kernels, const FusedKernel& kernel) override {
    reactions_.gather(kernels, kernel);
  }

  void after_blocks(KernelBuilder& kernels) override {
    first_bound_ = kernels.fusion.results;
    for (std::size_t k = 0; work_.ends_step && k < solids_.bound_count(); ++k) kernels.add_result();
  }

  void before_launches() override {
    if (work_.has_rates && !is_among_deformables_) solids_.place(globals_.time);
  }

  void after_launches(const Array& results, std::size_t first) override {
    if (work_.ends_step) solids_.end_step(globals_.step, results, first + first_bound_);
  }

  void take(std::span<const double> results) override {
    if (!work_.ends_step) return;
    try {
      solids_.take_bounds(results.subspan(first_bound_, solids_.bound_count()));
    } catch (const InputError&) {
      throw;
    } catch (const Error& error) {
      throw Error(error.what() + describe_pushes());
    }
    // A term's limit is that of a drag, whose rate goes with 1 / mass and not with its root, as a spring's
    // does. So a light body needs its share twice: here, and of the whole step.
    globals_.terms_limit *= solids_.step_share();
  }

 private:
  /// The terms that push bodies, as further sentences of a message. A replay books no work on bodies.
  std::string describe_pushes() const {
    std::set<std::string> sentences;
    for (const Block& block : work_.blocks) {
      const auto write = block.access.writes.find(block.group->find(applied_acceleration_name));
      if (write == block.access.writes.end() || block.group->kind() != GroupKind::body) continue;
      sentences.insert(fmt::format(". '{}' ({}) pushes '{}'", block.term->name, write->second.where.text(),
                                   block.group->name()));
    }
    return std::accumulate(sentences.begin(), sentences.end(), std::string());
  }

  Globals& globals_;
  SolidMover& solids_;
  const Work& work_;
  Reactions reactions_;
  bool is_among_deformables_;
  /// Where the mover's bounds begin among the results.
  std::size_t first_bound_ = 0;
};

class SolidTransform : public Transform {
 public:
  explicit SolidTransform(const Context& context) : context_(context) {}

  /// A host may set a wall moving at any time, so a scheme's parts ask this in their formulas.
  std::optional<bool> flag(const Group& group, const std::string& name) const override {
    if (name != "_moves") return {};
    return group.kind() == GroupKind::deformable || context_.solids().moves(group);
  }

  std::optional<TermScope::Change> redirect(const TermScope& scope, TermScope::Change change) const override {
    const bool is_force = scope.part >= Part::before && scope.part <= Part::after &&
                          change.action == Action::add && change.field->name() == "acceleration";
    const GroupKind kind = scope.self.group->kind();
    if (!is_force || !is_solid(kind)) return change;
    if (kind == GroupKind::deformable) {
      change.field = force_field(*scope.self.group);
      return has_as_reaction(scope) ? std::nullopt : std::optional(std::move(change));
    }
    // A wall is held, so whatever force a pass puts on it is taken up.
    return kind == GroupKind::body ? push_on_body(scope, std::move(change)) : std::nullopt;
  }

  void check_write(const Block& block, const Field& field, const Location& where) const override {
    // The updates of a scheme in C++ may do as they please.
    if (!follows_rigid_motion(context_, *block.group, field) || (block.is_update() && !block.is_generated))
      return;
    throw InputError(
        where,
        fmt::format("the '{}' of '{}' follows from its motion as a whole, and is read-only; leave it out of "
                    "the 'groups' of '{}'",
                    field.name(), block.group->name(), block.term->name));
  }

  void select(const std::vector<Work*>& works) override { force_sets_.add(works); }

  std::unique_ptr<Extension> extend(const Work& work) override {
    return std::make_unique<SolidSteps>(context_, work, force_sets_);
  }

 private:
  /// The mover weighs all of a body's particles alike, but those at its surface may stand for less.
  static TermScope::Change by_volume(const TermScope& scope, TermScope::Change push) {
    const Group& body = *scope.self.group;
    const std::vector<double> masses = body.field("mass").read();
    const formula::Number mass = scope.self.read(body.field("mass"), push.where).parts[0];
    const std::vector<double> sums =
        body.ranks.sum({static_cast<double>(masses.size()), std::reduce(masses.begin(), masses.end())});
    const formula::Number scale =
        scope.parameter("particles a kilogram of " + body.name(), sums[0] / sums[1]);
    for (formula::Number& part : push.parts) part = scale * mass * part;
    return push;
  }

  /// Where a term pushes both particles of a pair, a solid has its part already, as the reaction.
  static bool has_as_reaction(const TermScope& scope) {
    const Group* other = scope.neighbor.group;
    return scope.part == Part::pair && other->find(reaction_field_name(*scope.self.group)) != nullptr &&
           has_group(scope.term.groups, other) && has_group(scope.term.from, scope.self.group);
  }

  /// What an addition to a body particle's `acceleration` comes to.
  std::optional<TermScope::Change> push_on_body(const TermScope& scope, TermScope::Change push) const {
    Group& body = *scope.self.group;
    push.field = body.find(applied_acceleration_name);
    if (push.field == nullptr) return {};
    if (scope.part != Part::pair)
      return fills_true_shapes(context_) ? by_volume(scope, std::move(push)) : push;
    if (has_as_reaction(scope)) return {};
    // Between two particles it is a force on the mass that terms see.
    const formula::Number mass = scope.self.read(body.field("mass"), push.where).parts[0];
    const formula::Number share = scope.parameter(
        "share of " + body.name(), static_cast<double>(body.size()) / context_.solids().inertia(body).mass);
    for (formula::Number& part : push.parts) part = share * mass * part;
    return push;
  }

  const Context& context_;
  ForceSets force_sets_;
};

}  // namespace

bool follows_rigid_motion(const Context& context, const Group& group, const Field& field) {
  const std::string& name = field.name();
  return context.solids().moves(group) &&
         (name == "position" || name == "velocity" || name == "acceleration");
}

std::shared_ptr<Transform> solid_transform(const Context& context) {
  return std::make_shared<SolidTransform>(context);
}

void warn_of_lost_reactions(const Context& context) {
  std::set<std::string> warnings;
  for (const auto& stretch : context.internals().stretches) {
    for (const Block& block : stretch->work.blocks) {
      if (stretch->work.purpose != Purpose::step || block.native == nullptr ||
          !block.access.writes.contains(block.group->find("acceleration")))
        continue;
      for (const Group* source : sources_of(block)) {
        if (block.group->find(reaction_field_name(*source)) == nullptr) continue;
        warnings.insert(
            fmt::format("{}: '{}' accelerates '{}' in its own code, so the force on '{}' lacks the reaction; "
                        "write that part as a term",
                        block.term->where.text(), block.term->name, block.group->name(), source->name()));
      }
    }
  }
  for (const std::string& warning : warnings) context.log(LogLevel::warning, warning);
}

}  // namespace sphagnum
