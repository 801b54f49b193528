#include "nearby.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <limits>
#include <sphagnum/internal/launching.hpp>
#include <utility>

#include "embedded/kernels/plugins/analysis/sensors/nearby.cl.hpp"

namespace sphagnum {
namespace {

/// A particle that is far from a bundle of sites is tested against none of them.
constexpr std::size_t bundle_size = 16;

/// Of a new table.
constexpr std::size_t least_room = 64;

std::vector<double> listed(const Vector& vector) { return {vector.begin(), vector.end()}; }

/// Sums over them must not depend on which thread came first, or on which rank has them.
std::vector<double> sorted_rows(const std::vector<double>& table, std::size_t width) {
  std::vector<const double*> rows;
  for (std::size_t first = 0; first < table.size(); first += width) rows.push_back(&table[first]);
  std::ranges::sort(rows, [&](const void* one, const void* other) {
    return std::memcmp(one, other, width * sizeof(double)) < 0;
  });
  std::vector<double> sorted;
  sorted.reserve(table.size());
  for (const double* row : rows) sorted.insert(sorted.end(), row, row + width);
  return sorted;
}

}  // namespace

bool crosses_periods(const World& world, const Vector& direction) {
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    if (world.period(axis) > 0 && direction[axis] != 0) return true;
  }
  return false;
}

Nearby::Nearby(const World& world, const Group& group, double radius, std::vector<const Field*> fields,
               bool is_fitted)
    : world_(world),
      group_(group),
      radius_(radius),
      fields_(std::move(fields)),
      has_volumes_(group.kind() == GroupKind::fluid || is_fitted),
      is_shape_only_(fields_.empty() && group.kind() != GroupKind::fluid),
      bundles_(group.device(), world.real, 0, 4),
      table_(group.device(), world.real) {
  if (has_volumes_) fields_.insert(fields_.begin(), {&group.field("mass"), &group.field("density")});
  fields_.insert(fields_.begin(), &group.position());
  for (const Field* field : fields_) width_ += static_cast<std::size_t>(field->components());
  table_ = Array(group.device(), world.real, 1 + least_room, static_cast<int>(width_));
}

void Nearby::update(const Sites& sites) {
  if (sites != sites_) {
    sites_ = sites;
    upload_sites();
  } else if (is_shape_only_ && !group_.ranks.any(size_ != group_.size() || group_.travel_since(mark_) != 0)) {
    return;
  }
  mark_ = group_.mark();
  size_ = group_.size();
  records_ = sorted_rows(group_.ranks.join(read_records()), width_);
  particles_.assign(sites.points.size(), {});
  const bool is_fluid = group_.kind() == GroupKind::fluid;
  const double cube = std::pow(world_.spacing.value_or(1), world_.dimensions);
  for (std::size_t first = 0; first < records_.size(); first += width_) {
    const auto site = static_cast<std::size_t>(records_[first]);
    Vector position{};
    Vector place{};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      position[axis] = records_[first + 1 + axis];
      place[axis] = sites.points[site][axis] - world_.origin[axis];
    }
    const auto rest = std::span(records_).subspan(first, width_).subspan(1 + world_.axes());
    const double volume = has_volumes_ ? rest[0] / (is_fluid ? rest[1] : *group_.rest_density) : cube;
    particles_[site].push_back(
        {world_.separation(position, place), volume, rest.subspan(has_volumes_ ? 2 : 0)});
  }
}

void Nearby::upload_sites() {
  std::vector<double> rows;
  const auto add = [&](const Vector& point, double reach) {
    for (std::size_t axis = 0; axis < 3; ++axis) rows.push_back(point[axis] - world_.origin[axis]);
    rows.push_back(reach);
  };
  for (std::size_t first = 0; first < sites_.points.size(); first += bundle_size) {
    const auto points =
        std::span(sites_.points).subspan(first, std::min(bundle_size, sites_.points.size() - first));
    const Vector& middle = points[points.size() / 2];
    // Rays along a periodic axis each see their own images, so no bundle can speak for them.
    double spread = crosses_periods(world_, sites_.direction) ? std::numeric_limits<double>::infinity() : 0;
    for (const Vector& point : points) {
      const Vector gap = world_.separation(point, middle);
      spread = std::max(spread, std::hypot(gap[0], gap[1], gap[2]));
    }
    add(middle, radius_ + spread);
    for (const Vector& point : points) add(point, radius_);
    for (std::size_t k = points.size(); k < bundle_size; ++k) add(middle, 0);
  }
  bundles_.resize(rows.size() / 4);
  bundles_.write_converted(rows);
}

void Nearby::queue_search(std::uint32_t counted) const {
  std::vector<Argument> arguments{{"count", group_.size()},
                                  {"bundle_count", bundles_.size() / (bundle_size + 1)},
                                  {"sites", bundles_},
                                  {"direction", listed(sites_.direction)},
                                  {"ray_length", sites_.length},
                                  {"period", listed(world_.periods())},
                                  {"room", table_.size() - 1},
                                  {"counted", counted},
                                  {"width", width_},
                                  {"table", table_}};
  std::deque<std::string> names;
  std::string copies;
  int column = 1;
  for (const Field* field : fields_) {
    if (!field->uniform() || field == fields_[0]) {
      copies += fmt::format(" DO({}, {}, {}, {})", names.size(), name_of(field->scalar()),
                            field->components(), column);
      arguments.emplace_back(names.emplace_back(fmt::format("field{}", names.size())), field->values());
    }
    column += field->components();
  }
  const Device& device = group_.device();
  const Kernel kernel(device, {packing_macros(), embedded::nearby_cl}, "find_nearby",
                      {{"real", name_of(world_.real)},
                       {"real4", name_of(world_.real) + "4"},
                       {"DIMENSIONS", std::to_string(world_.dimensions)},
                       {"PERIODIC", world_.periods() == Vector{} ? "0" : "1"},
                       {"BUNDLE_SIZE", std::to_string(bundle_size)},
                       {"EACH_FIELD(DO)", copies}});
  kernel.launch(group_.size(), kernel.group_size_up_to(device.info().is_gpu ? 128 : 256), arguments);
}

std::vector<double> Nearby::read_records() {
  if (group_.size() == 0) return {};
  std::vector<double> records;
  for (bool is_whole = false; !is_whole;) {
    if (!counted_) table_.zero();
    const std::uint32_t before = std::exchange(counted_, {}).value_or(0);
    queue_search(before);
    std::size_t found = 0;
    visit_scalar(world_.real, [&](auto zero) {
      const auto table = table_.read<decltype(zero)>();
      std::memcpy(&counted_.emplace(), table.data(), sizeof(std::uint32_t));
      found = *counted_ - before;
      is_whole = found < table_.size();
      const auto rows = std::span(table).subspan(width_, is_whole ? found * width_ : 0);
      records.assign(rows.begin(), rows.end());
    });
    table_.resize(1 + std::max(least_room, found + found / 4));
  }
  for (std::size_t first = 0; first < records.size(); first += width_) {
    double* column = &records[first + 1];
    for (const Field* field : fields_) {
      if (field->uniform()) std::ranges::copy(*field->uniform(), column);
      column += field->components();
    }
  }
  return records;
}

}  // namespace sphagnum
