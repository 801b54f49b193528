#include "contacts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sphagnum/internal/launching.hpp>

namespace sphagnum {
namespace {

/// In spacings. Deeper contacts bear more than their own bodies, as under a stone on a raft aground, and
/// stiffen.
constexpr double soft_depth = 0.15;
/// In spacings. Two bodies touch only if their outermost particles are within the first. They are paired
/// while those are within the sum of both.
constexpr double touching_gap = 2;
constexpr double pairing_margin = 2;

}  // namespace

Contacts::Contacts(const Context& context, std::span<const Member> bodies,
                   std::span<const Solid* const> walls, const Joints& joints)
    : context_(context),
      bodies_(bodies),
      walls_(walls.begin(), walls.end()),
      joints_(joints),
      is_of_many_(
          std::ranges::any_of(bodies, [](const Member& body) { return body.solid->many != nullptr; })),
      spacing_(*context.world.spacing),
      shapes_(context, bodies, walls, joints),
      pairs_(context.device, Scalar::uint32, 0, 4),
      pair_values_(context.device, context.world.real, 0, 2),
      slips_(context.device, context.world.real, 0, 4),
      pair_starts_(context.device, Scalar::uint32),
      own_pairs_(context.device, Scalar::uint32),
      jobs_(context.device, Scalar::uint32, 0, 4),
      rows_(context.device, context.world.real, 0, is_of_many_ ? 12 : 8) {
  std::vector<Vector> centers;
  std::ranges::transform(bodies, std::back_inserter(centers),
                         [](const Member& body) { return body.start.center; });
  list_ = pairs_for(centers);
  write_pairs();
  std::vector<double> values;
  // The first search lowers the allowed depth to what it finds.
  for (const IndexPair& pair : list_) values.insert(values.end(), {2, friction_of(pair)});
  write_reals(pair_values_, values);
  slips_.resize(list_.size());
  slips_.zero();
}

double Contacts::friction_of(const IndexPair& pair) const {
  const auto own = [&](std::size_t body) {
    const Options& keys = bodies_[body].solid->keys;
    return keys.has("friction") ? keys.real("friction") : 0.3;
  };
  if (pair[1] < bodies_.size()) return std::min(own(pair[0]), own(pair[1]));
  const Options& wall = walls_.at(pair[1] - bodies_.size())->keys;
  return wall.has("friction") ? std::min(own(pair[0]), wall.real("friction")) : own(pair[0]);
}

std::vector<IndexPair> Contacts::pairs_for(std::span<const Vector> centers) const {
  std::vector<IndexPair> list;
  if (is_of_many_)
    list = near_pairs(context_.world, bodies_, centers, (touching_gap + pairing_margin) * spacing_);
  const auto count = static_cast<std::uint32_t>(bodies_.size());
  for (std::uint32_t body = 0; body < count; ++body) {
    for (std::uint32_t other = is_of_many_ ? count : body + 1; other < count + walls_.size(); ++other)
      list.push_back({body, other});
  }
  std::ranges::sort(list);
  return list;
}

void Contacts::write_pairs() {
  const auto append = [](std::vector<std::uint32_t>& list, std::initializer_list<std::size_t> numbers) {
    for (const std::size_t number : numbers) list.push_back(static_cast<std::uint32_t>(number));
  };
  // The balls that one work-group takes. On a GPU each work-item has one, unless many pairs fill the device.
  const std::size_t job_size = context_.device.uses_vectors() || is_of_many_ ? 512 : 128;
  std::vector<std::uint32_t> pairs;
  std::vector<std::uint32_t> jobs;
  std::vector<std::uint32_t> ends(bodies_.size() + 1);
  for (const IndexPair& pair : list_) {
    const bool is_with_wall = pair[1] >= bodies_.size();
    const auto [first, end_for_walls, last] = shapes_.ranges[pair[0]];
    const std::size_t end = is_with_wall                           ? end_for_walls
                            : joints_.are_joined(pair[0], pair[1]) ? first
                                                                   : last;
    const std::size_t first_job = jobs.size() / 4;
    for (std::size_t ball = first; ball < end; ball += job_size)
      append(jobs, {pairs.size() / 4, ball, std::min(ball + job_size, end), 0});
    append(pairs, {pair[0], pair[1], first_job, jobs.size() / 4});
    ++ends[pair[0]];
    if (!is_with_wall) ++ends[pair[1]];
  }
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> own_pairs(ends.back());
  for (auto k = static_cast<std::uint32_t>(list_.size()); k-- > 0;) {
    for (const std::uint32_t frame : list_[k]) {
      if (frame < bodies_.size()) own_pairs[--ends[frame]] = k;
    }
  }
  pairs_.write(pairs);
  jobs_.write(jobs);
  rows_.resize(jobs_.size());
  pair_starts_.write(ends);
  own_pairs_.write(own_pairs);
}

bool Contacts::add_travel(double distance) {
  // Both bodies of a pair move, and a step may add a tenth of a spacing before the next look.
  return is_of_many_ && 2 * ((travel_ += distance) + 0.1 * spacing_) > pairing_margin * spacing_;
}

void Contacts::pair_again(std::span<const Vector> centers) {
  travel_ = 0;
  std::vector<IndexPair> list = pairs_for(centers);
  if (list == list_) return;
  const std::vector<double> old_values = pair_values_.read_converted();
  const std::vector<double> old_slips = slips_.read_converted();
  std::vector<double> values(2 * list.size());
  std::vector<double> slips(4 * list.size());
  for (std::size_t k = 0, old = 0; k < list.size(); ++k) {
    while (old < list_.size() && list_[old] < list[k]) ++old;
    if (old < list_.size() && list_[old] == list[k]) {
      std::copy_n(&old_values[2 * old], 2, &values[2 * k]);
      std::copy_n(&old_slips[4 * old], 4, &slips[4 * k]);
    } else {
      values[2 * k + 1] = friction_of(list[k]);
    }
  }
  list_ = std::move(list);
  write_pairs();
  write_reals(pair_values_, values);
  write_reals(slips_, slips);
}

double Contacts::limit_step(double longest, double depth) {
  // A body at rest sinks by g / frequency^2, which this keeps under a fiftieth of a spacing.
  longest = std::min(longest, std::sqrt(2e-4 * spacing_ / length(context_.world.gravity)));
  // A tenth of a radian a step, critically damped, is stable for a body that touches four solids at once.
  frequency_ = 0.1 / longest;
  // The damping grows faster with depth than the springs' frequency, so a heavy body does not bounce off a
  // light one.
  longest /= std::pow(std::max(depth / soft_depth, 1.0), 3);
  damping_ = 0.2 / longest;
  return longest;
}

void Contacts::keep(const State& state) {
  state.keep("pairs", pair_values_);
  state.keep("frequency", frequency_);
  state.keep("damping", damping_);
  if (!is_of_many_) return;
  std::vector<std::uint32_t> frames;
  for (const IndexPair& pair : list_) frames.insert(frames.end(), pair.begin(), pair.end());
  state.keep("list", frames);
  state.keep("slips", slips_);
  state.keep("travel", travel_);
  if (!state.is_restoring()) return;
  list_.resize(frames.size() / 2);
  for (std::size_t k = 0; k < list_.size(); ++k) list_[k] = {frames[2 * k], frames[2 * k + 1]};
  write_pairs();
}

Contacts::Search Contacts::search(const Array& bodies) const {
  return {jobs_.size(),
          {{"jobs", jobs_},
           {"pairs", pairs_},
           {"pair_values", pair_values_},
           {"slips", slips_},
           {"balls", shapes_.balls},
           {"tables", shapes_.tables},
           {"starts", shapes_.starts},
           {"cubes", shapes_.cubes},
           {"bodies", bodies},
           {"contact_rows", rows_},
           {"body_count", bodies_.size()},
           {"spacing", spacing_},
           {"frequency", frequency_},
           {"damping", damping_},
           {"soft_depth", soft_depth}}};
}

Contacts::Search Contacts::no_search() {
  Search search;
  for (const char* name : {"jobs", "pairs", "pair_values", "slips", "balls", "tables", "starts", "cubes",
                           "bodies", "contact_rows"})
    search.arguments.push_back(optional_array(name, nullptr));
  for (const char* name : {"body_count", "spacing", "frequency", "damping", "soft_depth"})
    search.arguments.emplace_back(name, 0);
  return search;
}

void Contacts::add_arguments(std::vector<Argument>& arguments) const {
  arguments.insert(arguments.end(), {{"pair_starts", pair_starts_},
                                     {"own_pairs", own_pairs_},
                                     {"pairs", pairs_},
                                     {"pair_values", pair_values_},
                                     {"slips", slips_},
                                     {"contacts", rows_}});
}

}  // namespace sphagnum
