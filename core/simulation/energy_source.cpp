// A term is blamed if, while the most energetic particle runs away, the term gives single particles a good
// part of that energy, and adds to the total nearly all the time. Gravity fails the first test, and a
// viscosity that only passes energy on fails the second.
#include "energy_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/energy_audit.hpp"
#include "runtime/scoped_transform.hpp"

namespace sphagnum {
namespace {

/// The runaway is the time in which the greatest energy grows by this factor: four times the speed.
constexpr double runaway_growth = 16;
/// Of the greatest energy, a culprit gives single particles at least this share.
constexpr double least_share = 0.1;
/// Of all the work that a culprit does, of either sign, at least this share is a net gain.
constexpr double least_one_sidedness = 0.8;

/// What one term has done since the last sample.
struct TermWork {
  /// In J.
  double total = 0;
  /// For any one particle, in J/kg.
  double greatest = 0;
};

struct Sample {
  std::int64_t step;
  /// The greatest of any particle, in J/kg.
  double energy = 0;
  /// By account.
  std::vector<TermWork> works;
};

/// Reads and clears the accounts. It gives nothing once they are no longer finite.
std::optional<Sample> take_sample(const Context& context, const EnergyAudit& audit) {
  const Context::Internals& internals = context.internals();
  Sample sample{context.steps, 0, std::vector<TermWork>(audit.accounts().size())};
  bool is_finite = true;
  for (Group* group : internals.energy_model.groups) {
    for (const double energy : EnergyAudit::energy_field(*group).read()) {
      is_finite = is_finite && std::isfinite(energy);
      sample.energy = std::max(sample.energy, energy);
    }
    const std::vector<double> masses = group->field("mass").read();
    for (std::size_t account = 0; account < sample.works.size(); ++account) {
      Field* field = group->find(EnergyAudit::work_name(account));
      if (field == nullptr) continue;
      TermWork& work = sample.works[account];
      const std::vector<double> values = field->read();
      field->edit().zero();
      for (std::size_t k = 0; k < values.size(); ++k) {
        work.total += masses[k] * values[k];
        work.greatest = std::max(work.greatest, values[k]);
      }
      is_finite = is_finite && std::isfinite(work.total);
    }
  }
  if (context.ranks.any(!is_finite)) return {};
  sample.energy = context.ranks.max(sample.energy);
  for (TermWork& work : sample.works)
    work = {context.ranks.sum(std::vector{work.total})[0], context.ranks.max(work.greatest)};
  return sample;
}

struct Replay {
  std::vector<Sample> samples;
  bool has_run_away = false;
  std::vector<EnergyAudit::Account> accounts;
};

/// It stops once the energy has run away, since what follows is chaos in which every term does work.
Replay replay_with_audit(Context& context, Pipeline& pipeline, std::int64_t failed_step) {
  const EnergyModel& energy = context.internals().energy_model;
  const ScopedTransform<EnergyAudit> audit(model_of(context), energy.groups, energy.formula);
  const double runaway = energy.runaway;
  // These kernels round differently, so the failure may come a little later.
  const std::int64_t last_step = failed_step + (failed_step - context.steps) / 8 + 2;
  Replay replay;
  std::int64_t next_sample = context.steps;
  bool has_failed = false;
  while (!has_failed && !replay.has_run_away && context.steps < last_step &&
         context.time < context.world.end_time) {
    try {
      context.ranks.together([&] { pipeline.replay_step({}); });
    } catch (const Error&) {
      has_failed = true;
    }
    if (!has_failed && context.steps < next_sample) continue;
    // Samples grow denser towards the failure, so a long replay takes a few hundred.
    next_sample = context.steps + std::abs(failed_step - context.steps) / 32;
    const std::optional<Sample> sample = take_sample(context, *audit);
    if (sample) replay.samples.push_back(*sample);
    replay.has_run_away =
        !sample || sample->energy > std::max(runaway, runaway_growth * replay.samples[0].energy);
  }
  replay.has_run_away = replay.has_run_away ||
                        (!replay.samples.empty() && replay.samples.back().energy > least_share * runaway);
  replay.accounts = audit->accounts();
  return replay;
}

/// The samples since the energy was last small beside its final value.
std::span<const Sample> runaway_of(std::span<const Sample> samples) {
  std::size_t first = samples.size();
  while (first > 0 && runaway_growth * samples[first - 1].energy >= samples.back().energy) --first;
  return samples.subspan(first);
}

/// The work of one or more accounts over some samples.
struct Balance {
  double net = 0;
  double turnover = 0;
  double greatest = 0;

  void add(std::span<const Sample> samples, std::size_t account) {
    for (const Sample& sample : samples) {
      const TermWork& work = sample.works[account];
      net += work.total;
      turnover += std::abs(work.total);
      greatest += work.greatest;
    }
  }
};

}  // namespace

std::optional<EnergySource> find_energy_source(Context& context, Pipeline& pipeline,
                                               std::int64_t failed_step) {
  Context::Internals& internals = context.internals();
  if (internals.energy_model.groups.empty()) return {};
  const Replay replay = replay_with_audit(context, pipeline, failed_step);
  const std::vector<EnergyAudit::Account>& accounts = replay.accounts;
  if (!replay.has_run_away || replay.samples.empty()) return {};
  const std::span<const Sample> samples = runaway_of(replay.samples);

  // The scheme's parts trade energy among themselves, so they are judged as one. What the scheme itself adds
  // comes from its step, so only a plugin that has replaced one of them can be at fault.
  const SchemeParts& parts = pipeline.parts();
  Balance of_parts;
  for (std::size_t account = 0; account < accounts.size(); ++account) {
    if (parts.includes(*accounts[account].term)) of_parts.add(samples, account);
  }
  const double enough = least_share * std::max(samples.back().energy, internals.energy_model.runaway);
  const auto is_guilty = [&](const Balance& balance) {
    return balance.greatest >= enough && balance.net > least_one_sidedness * balance.turnover;
  };
  const auto blame = [&](const Term& term, const Location& where, double work) {
    return EnergySource{
        fmt::format(
            "A replay shows where it began: '{}' ({}) adds the energy, {:.3g} J in steps {} to {}. Check "
            "its signs and sizes; if they are right, give it a 'time_step'.",
            term.name, (where.file.empty() ? term.where : where).text(), work, samples.front().step,
            samples.back().step),
        true};
  };
  EnergySource source{
      "A replay finds no term that adds the energy, so look at the scheme's settings and the time step."};
  double most = 0;
  // From the last, so that a force is named before the equation of state that feeds it.
  for (auto term = internals.model.terms.rbegin(); term != internals.model.terms.rend() && most == 0;
       ++term) {
    if (!parts.is_replacement(term->stage) || !is_guilty(of_parts)) continue;
    const auto account = std::ranges::find(accounts, &*term, &EnergyAudit::Account::term);
    most = of_parts.net;
    source = blame(*term, account == accounts.end() ? Location{} : account->where, most);
  }
  for (std::size_t account = 0; account < accounts.size(); ++account) {
    Balance balance;
    balance.add(samples, account);
    if (parts.includes(*accounts[account].term) || !is_guilty(balance) || balance.net <= most) continue;
    most = balance.net;
    source = blame(*accounts[account].term, accounts[account].where, most);
  }
  return source;
}

}  // namespace sphagnum
