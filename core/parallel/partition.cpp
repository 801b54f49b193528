#include "partition.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <utility>

#include "boxes.hpp"
#include "particles/resize.hpp"

namespace sphagnum {
namespace {

/// New boxes are cut when the busiest rank is this far above the mean, and above what the last cut achieved.
constexpr double tolerated_imbalance = 0.05;
/// A lattice may allow no even cut at first, so one that fell short is tried again after so many list builds.
constexpr std::size_t patience = 16;
/// The search's columns run along x, and their ends cost time, so boxes are made longer that way.
constexpr Vector scales{0.5, 1, 1};

/// The same for equal fields, and exact as a double.
double digest_of(const Field& field) {
  if (!field.uniform()) return 0;
  const std::span bytes = std::as_bytes(std::span(*field.uniform()));
  return static_cast<double>(
      1 + std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}) %
              (1ULL << 32U));
}

}  // namespace

Partition::Partition(const World& world, Ranks ranks, Groups groups)
    : world_(world), ranks_(std::move(ranks)), groups_(std::move(groups)) {
  for (Group* group : groups_) {
    if (!std::exchange(group->ranks, ranks_).is_split())
      group->select(part_of_sequence(group->device(), group->size(), ranks_));
  }
  settle();
}

void Partition::settle() {
  align_fields();
  if (boxes_.empty()) divide(Workload(groups_, ranks_, nullptr));
  for (Group* group : groups_) migrate(*group);
}

bool Partition::rebalance(const PairSearch& search) {
  const Workload work(groups_, ranks_, &search);
  if (achieved_ > 0) {
    const double present = work.imbalance();
    greatest_imbalance_ = std::max(greatest_imbalance_, present);
    if (present <= (++age_ < patience ? achieved_ : 1) + tolerated_imbalance) return false;
    ++rebalances_;
  }
  divide(work);
  return true;
}

void Partition::note_balance(const PairSearch& search) {
  achieved_ = Workload(groups_, ranks_, &search).imbalance();
  greatest_imbalance_ = std::max(greatest_imbalance_, achieved_);
}

void Partition::divide(const Workload& work) {
  // Cuts go across the longest side of what they divide, and the dry part of a tank must not count for that.
  Box busy = Box::none();
  for (const Group* group : groups_) {
    if (group->kind() != GroupKind::wall) busy.take_in(box_around(*group));
  }
  busy = busy.merged(ranks_);
  std::vector<double> points;
  for (const auto& [place, weight] : work.points()) {
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      const double value = place.at(axis);
      points.push_back(scales.at(axis) *
                       (busy.is_empty() ? value : std::clamp(value, busy.min.at(axis), busy.max.at(axis))));
    }
    points.push_back(weight);
  }
  achieved_ = 0;
  age_ = 0;
  boxes_.clear();
  if (!ranks_.any(!points.empty())) return;
  boxes_ = ranks_.join(ranks_.transport().divide(points, world_.dimensions));
  for (std::size_t k = 0; k < boxes_.size(); ++k) {
    double& bound = boxes_[k] /= scales.at(k % 3);
    // As the device will see it.
    if (std::abs(bound) > std::numeric_limits<float>::max()) bound *= std::numeric_limits<double>::infinity();
    if (world_.real == Scalar::float32) bound = static_cast<float>(bound);
  }
}

Box Partition::box_of(std::size_t rank) const {
  const double* bounds = &boxes_[6 * rank];
  return {{bounds[0], bounds[1], bounds[2]}, {bounds[3], bounds[4], bounds[5]}};
}

void Partition::migrate(Group& group) {
  if (boxes_.empty()) return;
  const Box own = box_of(ranks_.index());
  const Array leaving = compact(flag_in_box(group.position().values(), own, {}, false));
  if (!ranks_.any(!leaving.empty())) return;
  const std::vector<double> places = gather(group.position().values(), leaving).read_converted();
  const auto holds = [&](std::size_t rank, const double* place) {
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (!(place[axis] >= boxes_[6 * rank + axis] && place[axis] < boxes_[6 * rank + 3 + axis]))
        return false;
    }
    return true;
  };
  std::vector<std::vector<std::uint32_t>> rows(ranks_.count());
  const double* place = places.data();
  std::size_t rank = 0;
  for (const std::uint32_t row : leaving.read<std::uint32_t>()) {
    // Most go where the last one went. One that is in no box is not finite, and goes there too.
    for (std::size_t tries = 0; tries < ranks_.count() && !holds(rank, place); ++tries)
      rank = (rank + 1) % ranks_.count();
    rows[rank].push_back(row);
    place += world_.axes();
  }
  const Routes routes(group.device(), ranks_, rows);
  std::vector<Field*> fields = group.fields();
  std::erase_if(fields, [](const Field* field) { return field->uniform().has_value(); });
  shipment_.clear();
  for (const Field* field : fields) shipment_.add(field->values(), routes);
  shipment_.send(ranks_);
  if (!leaving.empty()) group.select(compact(flag_in_box(group.position().values(), own, {}, true)));
  const std::size_t first = group.size();
  // They bring their own ids.
  const std::size_t next_id = std::exchange(group.next_id(), 0);
  resize_keeping_fills(group, first + routes.arrivals());
  group.next_id() = next_id;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const std::span<const std::byte> arrived = shipment_.arrived(k);
    if (!arrived.empty()) fields[k]->edit().write_bytes(first, arrived);
  }
}

void Partition::align_fields() const {
  std::vector<Field*> fields;
  for (const Group* group : groups_) std::ranges::copy(group->fields(), std::back_inserter(fields));
  const auto differs = [&](double digest) {
    const std::vector<double> bounds = ranks_.max({digest, -digest});
    return bounds[0] != -bounds[1];
  };
  double all = 0;
  for (const Field* field : fields) all = std::fmod(31 * all + digest_of(*field), 0x1p45 - 55);
  if (!differs(all)) return;
  for (Field* field : fields) {
    if (differs(digest_of(*field))) field->edit();
  }
}

void Partition::keep(const State& state) {
  if (state.is_restoring()) boxes_.clear();
  // It may come from another number of ranks.
  if (state.is_restoring() && !state.has("boxes")) return;
  state.keep("boxes", boxes_);
  state.keep("achieved", achieved_);
  state.keep("age", age_);
  state.keep("greatest_imbalance", greatest_imbalance_);
  state.keep("rebalances", rebalances_);
}

}  // namespace sphagnum
