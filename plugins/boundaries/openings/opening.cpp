#include "opening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/levels.hpp>
#include <utility>

#include <sphagnum/support/vectors.hpp>
#include "fit_walls.hpp"
#include "rounded_flow.hpp"

namespace sphagnum {
namespace {

/// In spacings, and short of one, which the buffers have to spare. Each exchange costs a build of the lists.
constexpr double exchange_travel = 0.85;
/// Where nothing moves, a level may still rise.
constexpr std::int64_t exchange_steps = 100;

/// From the origin. Collective.
double top_of(const World& world, const Group& fluid) {
  double top = -std::numeric_limits<double>::infinity();
  for (const Vector& position : fluid.position().read_vectors())
    top = std::max(top, dot(position, world.up()));
  return fluid.ranks.max(top) + *world.spacing / 2;
}

}  // namespace

Opening::Opening(Context& context, const Options& options, const std::string& stage)
    : OpenBoundary(context, options.text("name").value),
      context_(context),
      options_(options),
      file_(options.text("name").value + ".csv"),
      layers_(context, options, stage),
      buffers_([&] {
        context.output.claim(file_, options.where("name"));
        std::vector<Buffer*> buffers;
        for (Group* fluid : layers_.fluids()) buffers.push_back(&add_buffer(*fluid));
        return buffers;
      }()),
      face_(context, options, stage == "inlet" ? 1 : -1),
      condition_(context, options, stage, layers_, face_.inward()) {
  condition_.impose(buffers_);
  stage_on_levels(context) = {.needs_gathering = false, .opening = face_.bounds()};
}

void Opening::prepare() { condition_.impose_fields(buffers_); }

void Opening::refuse_tight_domain() const {
  const World& world = context_.world;
  for (std::size_t k = 0; world.domain && k < columns_.size(); ++k) {
    const Vector behind = face_.point(columns_[k], -1.5) + world.origin;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      if (world.period(axis) > 0 ||
          (behind.at(axis) >= world.domain->min.at(axis) && behind.at(axis) <= world.domain->max.at(axis)))
        continue;
      throw InputError(options_.where(),
                       fmt::format("particles would be lost from the 'domain' before they had passed this "
                                   "opening; let it reach {:g} m or more beyond",
                                   2 * *world.spacing));
    }
  }
}

void Opening::place() {
  // The fluid on either side, within two spacings, and the scene's length in front.
  std::array<std::size_t, 2> near{};
  double reach = face_.depth();
  for (const Group* group : context_.select({{"fluid"}, {"wall"}})) {
    for (const Vector& position : group->position().read_vectors()) {
      const Vector local = face_.local(position);
      reach = std::max(reach, local[0]);
      if (group->kind() != GroupKind::fluid || std::abs(local[0]) > 2) continue;
      if (const auto column = face_.column_of(local); column && face_.holds(*column))
        ++near.at(local[0] > 0 ? 1 : 0);
    }
  }
  reach = context_.ranks.max(reach);
  for (std::size_t& count : near) count = context_.ranks.sum(count);
  columns_ = fit_walls(context_, face_);
  if (columns_.empty() || (near[0] > 0 && near[1] == 0)) {
    throw InputError(
        options_.where("direction"),
        fmt::format("{}; put it where the fluid ends, and let 'direction' point into the fluid at an inlet, "
                    "and out of it at an outlet",
                    near[0] > 0 ? "the fluid lies on the wrong side of this opening"
                                : "this opening is blocked by a wall, or too small for a particle"));
  }
  refuse_tight_domain();
  std::vector<Vector> points;
  for (const std::size_t column : columns_) {
    mouths_.push_back(face_.point(column, 0));
    points.insert(points.end(), {mouths_.back(), face_.point(column, -face_.depth())});
  }
  condition_.review(points);
  find_atmosphere();
  const std::span<const Layers::Layer> stack = layers_.stack();
  for (std::size_t k = 0; options_.has("velocity") && k < std::max<std::size_t>(stack.size(), 1); ++k)
    review_flow(context_, options_, face_, columns_, condition_,
                k == 0 ? buffers_[0]->fluid : *stack[k].fluid);
  for (Buffer* buffer : buffers_) {
    condition_.set_length(*buffer, reach * *context_.world.spacing);
    const Array kept = compact(face_.sides_of(buffer->fluid).stays);
    const std::size_t beyond = buffer->fluid.ranks.sum(buffer->fluid.size() - kept.size());
    if (beyond == 0) continue;
    context_.log(LogLevel::info,
                 fmt::format("{}: {} particles of '{}' lie beyond this opening, and are left out",
                             options_.where().text(), beyond, buffer->fluid.name()));
    buffer->fluid.select(kept);
  }
}

bool Opening::is_touched_by(const Group& group) const {
  return context_.ranks.any(std::ranges::any_of(group.position().read_vectors(), [&](const Vector& position) {
    const Vector local = face_.local(position);
    return std::abs(local[0]) < 2 && face_.column_of(local);
  }));
}

void Opening::find_atmosphere() {
  const World& world = context_.world;
  for (const Buffer* buffer : buffers_) {
    const Group& gas = buffer->fluid;
    if (!notes_on(context_, gas).is_gas) continue;
    if (is_touched_by(gas))
      return condition_.set_atmosphere(buffers_, gas, top_of(world, gas) + dot(world.origin, world.up()));
  }
}

void Opening::Tally::add(const Group& group, const Array& indices) {
  const Field& masses = group.field("mass");
  const auto size = static_cast<double>(group.ranks.sum(indices.size()));
  count += size;
  if (masses.uniform()) {
    mass += size * masses.uniform()->at(0);
    return;
  }
  const std::vector<double> each = group.ranks.join(gather(masses.values(), indices).read_converted());
  mass = std::accumulate(each.begin(), each.end(), mass);
}

bool Opening::is_due() const {
  if (context_.steps >= *last_step_ + exchange_steps) return true;
  const double stride = exchange_travel * *context_.world.spacing;
  for (std::size_t k = 0; k < buffers_.size(); ++k) {
    // At whole strides of the fluid, so that all openings share one build of the lists.
    if (std::floor(buffers_[k]->fluid.mark().travel / stride) > std::floor(travels_[k].first / stride) ||
        buffers_[k]->particles.mark().travel > travels_[k].second + 1.2 * stride)
      return true;
  }
  return false;
}

void Opening::warn_of_bodies() {
  if (has_met_body_ || context_.steps / (4 * exchange_steps) == last_step_.value_or(0) / (4 * exchange_steps))
    return;
  for (const Group* body : context_.of_kind(GroupKind::body)) {
    has_met_body_ = is_touched_by(*body);
    if (!has_met_body_) continue;
    context_.log(LogLevel::warning,
                 fmt::format("{}: by t = {:.4g} s '{}' has reached this opening. No body can pass it, so it "
                             "may dam the flow; lengthen the channel, or hold the body",
                             options_.where().text(), context_.time, body->name()));
    return;
  }
}

void Opening::absorb(Buffer& buffer) {
  const auto [is_beyond, stays] = face_.sides_of(buffer.fluid);
  const Array leaving = compact(is_beyond);
  if (!context_.ranks.any(!leaving.empty())) return;
  out_.add(buffer.fluid, leaving);
  copy_particles(buffer.fluid, leaving, buffer.particles);
  buffer.fluid.select(compact(stays));
}

void Opening::note_hindmost(std::size_t buffer, const Vector& local, const Vector& velocity,
                            std::vector<Hindmost>& hindmost) const {
  face_.for_columns_near(local, [&](std::size_t column) {
    if (local[0] < hindmost[column].ahead.value_or(1.25)) hindmost[column] = {buffer, local[0], velocity};
  });
}

void Opening::release(std::size_t buffer, std::vector<Hindmost>& hindmost) {
  Group& particles = buffers_[buffer]->particles;
  const HostVectors positions(particles.position());
  const HostVectors velocities(particles.field("velocity"));
  std::vector<std::uint32_t> entering;
  std::vector<std::uint32_t> kept;
  kept.reserve(positions.size());
  for (std::uint32_t k = 0; k < positions.size(); ++k) {
    const Vector local = face_.local(positions[k]);
    note_hindmost(buffer, local, velocities[k], hindmost);
    if (local[0] > -face_.depth()) (local[0] > 0 ? entering : kept).push_back(k);
  }
  // New ids depend neither on how the device has sorted the buffer, nor on which rank has a particle.
  using Key = std::array<double, 4>;
  std::vector<Key> keys;
  for (const std::uint32_t k : entering) {
    const Vector local = face_.local(positions[k]);
    const std::optional<std::size_t> column = face_.column_of(local);
    keys.push_back({column ? static_cast<double>(*column) : -1, -local[0],
                    static_cast<double>(context_.ranks.index()), static_cast<double>(k)});
  }
  std::vector<Key> all = context_.ranks.join(std::move(keys));
  if (!all.empty()) {
    std::ranges::sort(all);
    entering.clear();
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < all.size(); ++place) {
      if (all[place][2] != static_cast<double>(context_.ranks.index())) continue;
      entering.push_back(static_cast<std::uint32_t>(all[place][3]));
      places.push_back(place);
    }
    const Array indices(context_.device, entering);
    in_.add(particles, indices);
    copy_particles(particles, indices, buffers_[buffer]->fluid, places);
  }
  if (kept.size() < positions.size()) particles.select(Array(context_.device, kept));
}

std::vector<Opening::Hindmost> Opening::of_all_ranks(std::vector<Hindmost> hindmost) const {
  if (!context_.ranks.is_split()) return hindmost;
  struct Found {
    std::size_t column;
    Hindmost particle;
  };
  std::vector<Found> own;
  for (std::size_t column = 0; column < hindmost.size(); ++column) {
    if (hindmost[column].ahead) own.push_back({column, std::exchange(hindmost[column], {})});
  }
  for (const auto& [column, particle] : context_.ranks.join(std::move(own))) {
    if (!hindmost[column].ahead || particle.ahead < hindmost[column].ahead) hindmost[column] = particle;
  }
  return hindmost;
}

void Opening::fill_up(const std::vector<Hindmost>& hindmost) {
  using enum Condition::Supply;
  const std::vector<Condition::Supply> supplies = condition_.supply(mouths_);
  const std::vector<const Group*> fluids = condition_.fluids_beyond(mouths_, context_.time);
  for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
    std::vector<Vector> positions;
    std::vector<Vector> velocities;
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      const Hindmost& last = hindmost[columns_[k]];
      const bool flows_in = supplies[k] != none && dot(last.velocity, face_.inward()) > 0;
      // At the start, an outlet continues whatever fluid is before it.
      const bool goes_on = last.ahead && (last_step_ ? !layers_.is_decided() && !condition_.has_atmosphere()
                                                     : !layers_.is_decided() || !condition_.is_inlet());
      const Group* fluid = goes_on || fluids[k] == nullptr ? &buffers_[last.buffer]->fluid : fluids[k];
      if (fluid != &buffers_[buffer]->fluid ||
          !(last.ahead ? flows_in || !last_step_ : supplies[k] == always))
        continue;
      for (int layer = 1; last.ahead.value_or(0.5) - layer > -face_.depth(); ++layer) {
        positions.push_back(face_.point(columns_[k], last.ahead.value_or(0.5) - layer));
        velocities.push_back(last.velocity);
      }
    }
    if (positions.empty()) continue;
    const Group& newcomers = make_newcomers(*buffers_[buffer], positions);
    newcomers.field("velocity").write_vectors(velocities);
    // Each rank takes some, and they find their owners at the next list build.
    copy_particles(newcomers, part_of_sequence(context_.device, positions.size(), context_.ranks),
                   buffers_[buffer]->particles);
  }
}

bool Opening::covers(const Vector& position) const {
  const Vector local = face_.local(position);
  return local[0] < 0.25 && local[0] > -face_.depth() && face_.column_of(local);
}

double Opening::expected_speed() const {
  const World& world = context_.world;
  std::vector<Vector> points;
  for (std::size_t column = 0; column < face_.columns(); ++column) {
    if (face_.holds(column)) points.push_back(face_.point(column, 0));
  }
  const Vector up = world.up();
  double floor = std::numeric_limits<double>::infinity();
  for (const Group* wall : context_.of_kind(GroupKind::wall)) {
    for (const Vector& position : wall->position().read_vectors())
      floor = std::min(floor, dot(position, up) + *context_.support);
  }
  const Group& supplied = buffers_[0]->fluid;
  double speed = condition_.expected_speed(points, floor, *supplied.rest_density);
  if (!condition_.is_inlet() || !layers_.stack().empty() || notes_on(context_, supplied).is_gas) return speed;
  // The liquid may rise to where a gas is now.
  for (const Buffer* buffer : buffers_) {
    if (!notes_on(context_, buffer->fluid).is_gas) continue;
    const double depth = top_of(world, buffer->fluid) - floor;
    if (depth > 0) speed = std::max(speed, std::sqrt(2 * length(world.gravity) * depth));
  }
  return speed;
}

void Opening::exchange() {
  if (last_step_ && !is_due()) return;
  const Device::Timer timer(context_.device, "exchange");
  warn_of_bodies();
  std::vector<Hindmost> hindmost(face_.columns());
  travels_.clear();
  for (std::size_t k = 0; k < buffers_.size(); ++k) {
    const Group& fluid = buffers_[k]->fluid;
    travels_.emplace_back(fluid.mark().travel, buffers_[k]->particles.mark().travel);
    if (last_step_) {
      absorb(*buffers_[k]);
      release(k, hindmost);
      continue;
    }
    // At the start, the buffers continue the fluid's own rows.
    const std::vector<Vector> positions = fluid.position().read_vectors();
    const std::vector<Vector> velocities = fluid.field("velocity").read_vectors();
    for (std::size_t index = 0; index < positions.size(); ++index) {
      const Vector local = face_.local(positions[index]);
      if (std::abs(local[0] - 0.5) < 0.75) note_hindmost(k, local, velocities[index], hindmost);
    }
  }
  fill_up(of_all_ranks(std::move(hindmost)));
  last_step_ = context_.steps;
}

void Opening::start() {
  table_.emplace(context_.output, file_,
                 std::vector<std::string>{"mass_in", "mass_out", "count_in", "count_out"});
}

void Opening::keep(const State& state) {
  for (const auto& [name, tally] : {std::pair{"in", &in_}, {"out", &out_}}) {
    state.part(name).keep("mass", tally->mass);
    state.part(name).keep("count", tally->count);
  }
  state.keep("last_exchange", last_step_);
  travels_.resize(buffers_.size());
  for (std::size_t k = 0; k < buffers_.size(); ++k) {
    state.part(buffers_[k]->fluid.name()).keep("fluid_travel", travels_[k].first);
    state.part(buffers_[k]->fluid.name()).keep("buffer_travel", travels_[k].second);
  }
}

void Opening::run() {
  const Opening& own = *at_work(context_, *this)[0];
  table_->add_row(context_.time, std::array{own.in_.mass, own.out_.mass, own.in_.count, own.out_.count});
}

}  // namespace sphagnum
