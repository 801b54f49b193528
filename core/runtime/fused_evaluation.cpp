#include "fused_evaluation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/registry.hpp>
#include <utility>

#include "adapters/internals.hpp"
#include "compiler/term_scope.hpp"
#include "native_pass.hpp"

namespace sphagnum {
namespace {

constexpr std::size_t result_rows = 256;

template <class Select>
std::vector<const Field*> fields_in(const std::vector<Block>& blocks, const Select& select) {
  std::set<const Field*> fields;
  for (const Block& block : blocks) {
    for (const auto& entry : select(block.access)) fields.insert(entry.first);
  }
  return {fields.begin(), fields.end()};
}

}  // namespace

FusedEvaluation::FusedEvaluation(Context& context, Purpose purpose, EvaluationPlan plan,
                                 const std::optional<Term>& analysed)
    : context_(context), purpose_(purpose), plan_(std::move(plan)) {
  if (!analysed) return;
  own_terms_.push_back(*analysed);
  own_search_.emplace(context.internals().registry.make_search(context), context.world, context.ranks);
  own_search_->search().skin = 0;
}

HaloSearch& FusedEvaluation::search() { return own_search_ ? *own_search_ : shared_search(context_); }

void FusedEvaluation::add_blocks(std::vector<Block>& blocks, const Term& term, Part part, std::size_t pass,
                                 const Text& text) const {
  const std::vector<formula::Statement> statements = formula::parse_statements(text);
  if (statements.empty()) return;
  for (Group* group : term.groups) {
    analyse(context_,
            blocks.emplace_back(
                Block{.term = &term, .part = part, .pass = pass, .group = group, .statements = statements}));
  }
}

void FusedEvaluation::add_updates(const std::vector<EvaluationPlan::Update>& updates, Part part) {
  for (const EvaluationPlan::Update& update : updates) {
    const Term& term =
        own_terms_.emplace_back(Term{.name = plan_.stage, .stage = plan_.stage, .groups = update.groups});
    add_blocks(work_.blocks, term, part, 0, {update.statements});
  }
}

void FusedEvaluation::add_measure(const Term& term, const Text& formula, bool is_limit) {
  for (Group* group : term.groups) {
    if (is_limit && is_buffer(context_, *group)) continue;
    work_.measures.push_back({&term, group, formula::parse_expression(formula), work_.results, is_limit});
    // Only to check its types.
    formula::Graph graph;
    const auto read = [&](Field& field, const Location&) {
      return unknown_value(graph, field, formula::varies::with_self);
    };
    const formula::NodeId time = graph.input(formula::Kind::real, formula::varies::in_time);
    TermScope(graph, context_, term, Part::after, {group, read}, {}, time, time)
        .lower_number(work_.measures.back().formula);
  }
  ++work_.results;
}

void FusedEvaluation::add_buffer_updates() {
  for (const auto& [name, state] : context_.internals().buffers) {
    for (const Term& term : state.buffer.updates) add_blocks(work_.blocks, term, Part::lead, 0, term.step);
  }
}

double FusedEvaluation::advance_buffers(double time) {
  double elapsed = 0;
  for (auto& [name, state] : context_.internals().buffers) {
    elapsed = time - std::exchange(state.time, time).value_or(time);
    // A little more, since the speed was rounded.
    state.buffer.particles.add_travel(1.0001 * std::abs(elapsed) * state.speed);
  }
  return elapsed;
}

void FusedEvaluation::check_newcomers(const Group& fluid, Group& newcomers) {
  for (const Term& original : context_.internals().terms) {
    if (std::ranges::count(original.groups, &fluid) == 0) continue;
    Term& term = own_terms_.emplace_back(original);
    term.groups = {&newcomers};
    // They have no neighbours yet.
    std::erase_if(term.native_passes, [](const NativePass& pass) { return !pass.neighbor_reads.empty(); });
    add_blocks(work_.blocks, term, Part::start, 0, term.start);
    add_native_blocks(context_, work_.blocks, term, NativePass::When::start);
  }
}

void FusedEvaluation::check() {
  const std::deque<Term>& terms = purpose_ == Purpose::analysis ? own_terms_ : context_.internals().terms;
  if (purpose_ == Purpose::start) {
    for (const Term& term : terms) {
      add_blocks(work_.blocks, term, Part::start, 0, term.start);
      add_native_blocks(context_, work_.blocks, term, NativePass::When::start);
    }
    std::erase_if(work_.blocks, [&](const Block& block) { return is_buffer(context_, *block.group); });
    if (!work_.blocks.empty()) work_.broken_result = work_.results++;
    return;
  }
  std::vector<Block> passes;
  std::vector<Block> steps;
  for (const Term& term : terms) {
    for (std::size_t k = 0; k < term.passes.size(); ++k) {
      add_blocks(passes, term, Part::before, k, term.passes[k].before);
      add_blocks(passes, term, Part::pair, k, term.passes[k].pair);
      add_blocks(passes, term, Part::after, k, term.passes[k].after);
    }
    add_native_blocks(context_, passes, term, NativePass::When::evaluation);
    if (purpose_ == Purpose::analysis || !plan_.ends_step) continue;
    add_blocks(steps, term, Part::step, 0, term.step);
    add_native_blocks(context_, steps, term, NativePass::When::step);
  }
  if (purpose_ == Purpose::rates) add_buffer_updates();
  drop_idle_buffer_blocks(context_, work_.blocks, passes, steps);
  schedule(passes);
  add_updates(plan_.before, Part::lead);
  std::ranges::move(passes, std::back_inserter(work_.blocks));
  add_updates(plan_.after, Part::trail);
  for (const EvaluationPlan::Maximum& maximum : plan_.maxima) {
    add_measure(own_terms_.emplace_back(Term{.name = plan_.stage, .groups = maximum.groups}),
                {maximum.formula}, false);
  }
  if (purpose_ == Purpose::analysis) return;
  first_buffer_speed_ = work_.results;
  for (const auto& [name, state] : context_.internals().buffers) {
    add_measure(own_terms_.emplace_back(Term{.name = plan_.stage, .groups = {&state.buffer.particles}}),
                {"dot(i.velocity, i.velocity)"}, false);
  }
  if (!plan_.ends_step) return;
  std::ranges::move(steps, std::back_inserter(work_.blocks));
  for (const Term& term : terms) {
    if (!term.time_step.empty()) add_measure(term, term.time_step, true);
  }
  work_.broken_result = work_.results++;
  if (context_.world.domain) work_.outside_result = work_.results++;
  first_bound_ = work_.results;
  work_.results += context_.internals().solids->bound_count();
  review_reactions();
}

void FusedEvaluation::refuse_blind_passes() const {
  for (const Block& block : work_.blocks) {
    const NativePass* pass = block.native;
    if (pass == nullptr || pass->neighbor_reads.empty() || (pass->reads_halos && !own_search_)) continue;
    throw InputError(
        block.term->where,
        fmt::format("'{}' goes through neighbours in its own code, and would miss those on other "
                    "ranks; write that pass as a term, or run on one rank",
                    block.term->name));
  }
}

void FusedEvaluation::require_lists() {
  for (const FusedKernel& kernel : fusion_->kernels) {
    sphagnum::require_lists(search(), kernel);
    for (const FusedLoop& loop : kernel.loops) search().require(loop.pairs, loop.where);
  }
}

void FusedEvaluation::fuse_kernels() {
  if (context_.ranks.is_split()) refuse_blind_passes();
  fusion_ = fuse(context_, work_);
  require_lists();
  launches_ =
      plan_launches(context_, context_.ranks.is_split() ? &search() : nullptr, work_, *fusion_, plan_.stage);
  results_.reset();
  result_row_ = 0;
}

std::vector<double> FusedEvaluation::read_results(const std::map<formula::NodeId, double>& inputs) {
  const std::size_t row = std::exchange(result_row_, (result_row_ + 1) % result_rows);
  std::vector<double> results;
  if (work_.results == 0) return results;
  for (const std::uint32_t bits : results_->read<std::uint32_t>(row, 1))
    results.push_back(std::bit_cast<float>(bits));
  for (const auto& [measure, id] : fusion_->host_measures) {
    if (measure->group->size() == 0) continue;
    results[measure->result] = std::max(results[measure->result], fusion_->graph.evaluate(id, inputs));
  }
  return results;
}

void FusedEvaluation::remove_outsiders() {
  for (Group* group : context_.groups) {
    if (group->find("_inside") == nullptr) continue;
    const Array kept = compact(inside_flag(*group).values());
    const std::size_t leaving = group->size() - kept.size();
    const std::size_t all_leaving = group->ranks.sum(leaving);
    if (all_leaving > 0 && group->lost == 0) {
      const std::vector<double> inside = inside_flag(*group).read();
      const auto first = static_cast<std::size_t>(std::ranges::find(inside, 0) - inside.begin());
      context_.log(
          LogLevel::warning,
          fmt::format("step {}, t = {:.9g} s: by its 'position', {} has left the domain, and is "
                      "removed; any more are only counted",
                      context_.steps, context_.time,
                      group->ranks.first(leaving > 0 ? context_.describe_particle(*group, first) : "")));
    }
    group->lost += all_leaving;
    if (leaving > 0) group->select(kept);
  }
}

EvaluationResult FusedEvaluation::run(double time, double step) {
  if (const auto& partition = context_.internals().partition) partition->align_fields();
  const auto holds = [](const auto& assumption) { return assumption.first->uniform() == assumption.second; };
  if (!fusion_ || !std::ranges::all_of(fusion_->assumptions, holds)) fuse_kernels();
  if (!results_)
    results_.emplace(context_.device, Scalar::uint32, result_rows,
                     std::max(static_cast<int>(work_.results + Launch::counters * launches_.size()), 1));
  if (result_row_ == 0) results_->zero();
  if (purpose_ == Purpose::rates) ++context_.internals().rate_evaluations;
  longest_step_ = std::max(longest_step_, step);
  // A run whose steps have shrunk a hundred million times would never end.
  const double shortest_step =
      std::max(1e-8 * longest_step_, std::numeric_limits<double>::epsilon() * std::abs(context_.time));
  const std::map<formula::NodeId, double> inputs{
      {fusion_->time, time},
      {fusion_->end_time, context_.time},
      {fusion_->step, step},
      {fusion_->shortest_step, shortest_step},
      {fusion_->elapsed, purpose_ == Purpose::rates ? advance_buffers(time) : 0}};
  const std::size_t first_result = result_row_ * static_cast<std::size_t>(results_->components());
  std::size_t counter = first_result + work_.results;
  SolidMover& solids = *context_.internals().solids;
  if (purpose_ == Purpose::rates) solids.place(time);
  bool has_searched = false;
  for (Launch& launch : launches_) {
    if (launch.is_native()) {
      call_native(context_, search(), work_, *launch.parts()[0], time, step);
      continue;
    }
    if (launch.has_loops() && !std::exchange(has_searched, true)) search().update();
    launch.run(search(), inputs, *results_, first_result, counter);
    counter += Launch::counters;
  }
  if (first_bound_) solids.end_step(step, *results_, first_result + *first_bound_);
  std::vector<double> results = read_results(inputs);
  if (work_.broken_result && results[*work_.broken_result] > 0)
    throw Error(describe_breakdown(context_, work_));
  results.resize(work_.results);
  results = context_.ranks.max(std::move(results));
  if (first_bound_) solids.take_bounds(std::span(results).subspan(*first_bound_, solids.bound_count()));
  if (work_.outside_result && results[*work_.outside_result] > 0) remove_outsiders();
  if (purpose_ == Purpose::rates) {
    std::size_t speed = first_buffer_speed_;
    for (auto& [name, state] : context_.internals().buffers) state.speed = std::sqrt(results[speed++]);
  }
  EvaluationResult result{{results.begin(), results.begin() + std::ssize(plan_.maxima)},
                          std::numeric_limits<double>::infinity()};
  for (const Work::Measure& measure : work_.measures) {
    if (!measure.is_limit || 1 / results[measure.result] >= result.time_step_limit) continue;
    result.time_step_limit = 1 / results[measure.result];
    if (result.time_step_limit > shortest_step) continue;
    throw Error(
        fmt::format("the time step has collapsed: the 'time_step' of '{}' ({}) allows {:g} s, with which the "
                    "run would never end",
                    measure.term->name, measure.term->time_step.where.text(), result.time_step_limit));
  }
  // A term's limit is that of a drag, whose rate goes with 1 / mass and not with its root, as a spring's
  // does. So a light body needs its share twice: here, and of the whole step.
  result.time_step_limit *= solids.step_share();
  return result;
}

double FusedEvaluation::constant_time_step_limit() const {
  double limit = std::numeric_limits<double>::infinity();
  for (const auto& [measure, id] : fusion_->host_measures) {
    const std::optional<double> reciprocal = fusion_->graph.constant_of(id);
    if (measure->is_limit && reciprocal) limit = std::min(limit, 1 / *reciprocal);
  }
  return limit;
}

std::vector<const Field*> FusedEvaluation::fields_read() const {
  std::vector<const Field*> fields = fields_in(work_.blocks, std::mem_fn(&Access::reads));
  std::ranges::copy(fields_read_of_neighbors(), std::back_inserter(fields));
  return fields;
}

std::vector<const Field*> FusedEvaluation::fields_read_of_neighbors() const {
  return fields_in(work_.blocks, std::mem_fn(&Access::neighbor_reads));
}

std::vector<const Field*> FusedEvaluation::fields_written() const {
  return fields_in(work_.blocks, std::mem_fn(&Access::writes));
}

bool FusedEvaluation::derives(const Field& field) const {
  const auto is_it = [&](const auto& write) { return write.first == &field; };
  return std::ranges::any_of(work_.blocks, [&](const Block& block) {
    return block.is_pass() && std::ranges::any_of(block.access.writes, is_it);
  });
}

void FusedEvaluation::review_reactions() const {
  if (first_bound_) warn_of_lost_reactions(context_, work_);
}

std::string FusedEvaluation::description() {
  std::string text;
  bool has_searched = false;
  for (const FusedKernel& kernel : fusion_->kernels) {
    if (!kernel.native_blocks.empty()) {
      text += describe_native(kernel);
      continue;
    }
    if (!kernel.loops.empty() && !std::exchange(has_searched, true)) {
      text += fmt::format("    neighbors: sorts and lists when needed, with a skin of {:g} %\n",
                          100 * search().search().skin);
    }
    std::vector<std::string> sources;
    sources.reserve(kernel.loops.size());
    for (const FusedLoop& loop : kernel.loops)
      sources.push_back(fmt::format("{} within {:.4g} m", loop.pairs.source->name(), loop.pairs.radius));
    text += fmt::format("    {}: {}{}{}\n", kernel.group->name(),
                        kernel.terms.empty() ? "values for its neighbours"
                                             : fmt::format("{}", fmt::join(kernel.terms, " + ")),
                        sources.empty() ? "" : ", over ", fmt::join(sources, " and "));
  }
  return text;
}

std::string FusedEvaluation::code() const {
  std::string text;
  for (const Launch& launch : launches_) {
    if (launch.is_native()) continue;
    for (const FusedKernel* part : launch.parts())
      text += fmt::format("// {}: {}\n", part->group->name(), fmt::join(part->terms, " + "));
    text += launch.code() + "\n";
  }
  return text;
}

}  // namespace sphagnum
