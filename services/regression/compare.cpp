#include "compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/kd_tree.hpp>

namespace sphagnum::regression {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// What is not finite, such as an empty node of a grid, agrees only with its like.
double gap_between(double value, double expected) {
  if (value == expected || (std::isnan(value) && std::isnan(expected))) return 0;
  return std::isnan(value - expected) ? unbounded : value - expected;
}

/// Above 1 it fails.
double excess_of(double gap, double allowance) { return gap == 0 ? 0 : std::abs(gap) / allowance; }

/// Says which key only one of two maps has, if any.
template <class Map>
std::optional<std::string> unlike_keys(const Map& map, const Map& baseline, std::string_view what) {
  for (const auto& entry : baseline) {
    if (!map.contains(entry.first))
      return fmt::format("the baseline's {} '{}' is missing", what, entry.first);
  }
  for (const auto& entry : map) {
    if (!baseline.contains(entry.first))
      return fmt::format("the {} '{}' is not in the baseline", what, entry.first);
  }
  return {};
}

class Comparer {
 public:
  Comparer(const Plan& plan, const Allowances& allowances, const Simulation& simulation, double longest_step)
      : plan_(plan),
        allowances_(allowances),
        simulation_(simulation),
        world_(simulation.world()),
        longest_step_(longest_step) {}

  Comparison result;

  void report(double time, const std::string& owner, const std::string& what,
              std::optional<Frame> points = {}) {
    result.differences.push_back(
        {time, fmt::format("at t = {:.9g} s, {}: {}", time, owner, what), std::move(points)});
  }

  void series(const std::string& name, const std::vector<Frame>& frames, const std::vector<Frame>& baseline) {
    const bool is_group = std::ranges::count(simulation_.groups(), name, &Group::name) > 0;
    const std::size_t reported = result.differences.size();
    for (std::size_t k = 0; k < std::min(frames.size(), baseline.size()); ++k) {
      const Frame& frame = frames[k];
      if (!is_on_time(name, frame.time, baseline[k].time)) {
        report(std::min(frame.time, baseline[k].time), name,
               fmt::format("frame {} has the 'time' {:.9g} s, but {:.9g} s in the baseline", k, frame.time,
                           baseline[k].time));
      }
      if (const auto unlike = unlike_fields(frame, baseline[k])) report(frame.time, name, *unlike);
      // Even so, since other physics also shifts the time of a given step, and the fields say more.
      if (!frame.fields.contains("id") || !baseline[k].fields.contains("id") ||
          (is_group && plan_.uses_hausdorff)) {
        as_point_sets(name, frame, baseline[k]);
      } else {
        by_id(name, is_group ? "particle" : "node", frame, baseline[k]);
      }
      if (result.differences.size() > reported) return;
    }
    if (frames.size() == baseline.size()) return;
    report((frames.size() > baseline.size() ? frames[baseline.size()] : baseline[frames.size()]).time, name,
           fmt::format("there are {} frames, but {} in the baseline", frames.size(), baseline.size()));
  }

  void table(const std::string& name, const Columns& columns, const Columns& baseline) {
    const std::string file = name + ".csv";
    if (const auto unlike = unlike_keys(columns, baseline, "column"))
      return report(world_.start_time, file, *unlike);
    const std::vector<double>& times = columns.at("time");
    const std::vector<double>& old_times = baseline.at("time");
    const std::size_t rows = std::min(times.size(), old_times.size());
    const auto on_time = [&](std::size_t row) {
      return row < rows && is_on_time(name, times[row], old_times[row]);
    };
    std::map<std::string, double> allowed;
    for (const auto& entry : columns) allowed[entry.first] = allowances_.of_column(name, entry.first);
    allowed.erase("time");
    for (std::size_t row = 0; row < rows; ++row) {
      // If a step ends within rounding of a row's time, another device may take that one row a step later.
      const bool has_slipped =
          !on_time(row) && row > 0 && on_time(row - 1) && on_time(row + 1) &&
          std::abs(times[row] - old_times[row]) <= longest_step_ + allowances_.of_time(name);
      if (!on_time(row) && !has_slipped) {
        return report(std::min(times[row], old_times[row]), file,
                      fmt::format("row {} has the 'time' {:.9g} s, but {:.9g} s in the baseline", row + 1,
                                  times[row], old_times[row]));
      }
      for (auto [column, allowance] : allowed) {
        const double value = columns.at(column)[row];
        const std::vector<double>& old = baseline.at(column);
        if (has_slipped) {
          const double change =
              std::fmax(std::abs(old[row + 1] - old[row]), std::abs(old[row] - old[row - 1]));
          if (std::isfinite(change)) allowance += change;
        }
        const double gap = gap_between(value, old[row]);
        if (passes(name, column, excess_of(gap, allowance))) continue;
        return report(times[row], file,
                      fmt::format("'{}' {}", column, contrast({&value, 1}, {&old[row], 1}, gap, allowance)));
      }
    }
    if (times.size() == old_times.size()) return;
    report((times.size() > rows ? times : old_times)[rows], file,
           fmt::format("there are {} rows, but {} in the baseline", times.size(), old_times.size()));
  }

 private:
  /// The particle whose value is farthest off.
  struct Worst {
    double excess = 0;
    std::string message;
  };

  bool is_on_time(const std::string& owner, double time, double expected) const {
    return std::abs(time - expected) <= allowances_.of_time(owner);
  }

  bool passes(const std::string& owner, const std::string& name, double excess) {
    if (excess > result.closest) {
      result.closest = excess;
      result.closest_name = owner + "." + name;
    }
    return excess <= 1;
  }

  std::string show(std::span<const double> row) const {
    if (row.size() == 1) return fmt::format("{:.9g}", row[0]);
    return fmt::format("({:.9g})",
                       fmt::join(row.size() == 3 && row[2] == 0 ? row.first(world_.axes()) : row, ", "));
  }

  std::string contrast(std::span<const double> row, std::span<const double> expected, double gap,
                       double allowance) const {
    return fmt::format("is {}, but {} in the baseline; it is off by {:.3g}, and {:.3g} is allowed", show(row),
                       show(expected), std::abs(gap), allowance);
  }

  static std::optional<std::string> unlike_fields(const Frame& frame, const Frame& baseline) {
    if (auto unlike = unlike_keys(frame.fields, baseline.fields, "field")) return unlike;
    for (const auto& [name, values] : frame.fields) {
      const std::size_t expected = baseline.fields.at(name).components;
      if (values.components != expected)
        return fmt::format("'{}' has {} components, but {} in the baseline", name, values.components,
                           expected);
    }
    return {};
  }

  /// Where the ids differ, the points show which are `new` (1) and which are gone (-1).
  void report_other_ids(const std::string& name, const char* what, const Frame& frame,
                        const Frame& baseline) {
    Frame points{frame.time, {{"position", {3}}, {"id", {}}, {"new", {}}}};
    std::string first;
    for (const auto& [own, other] : {std::pair(&frame, &baseline), std::pair(&baseline, &frame)}) {
      const std::vector<double>& ids = own->fields.at("id").numbers;
      for (std::size_t k = 0; k < ids.size(); ++k) {
        const bool is_shared = std::ranges::binary_search(other->fields.at("id").numbers, ids[k]);
        if (is_shared && own == &baseline) continue;
        const std::span<const double> place = own->fields.at("position").row(k);
        std::ranges::copy(place, std::back_inserter(points.fields["position"].numbers));
        points.fields["id"].numbers.push_back(ids[k]);
        points.fields["new"].numbers.push_back(is_shared ? 0 : own == &frame ? 1 : -1);
        if (!is_shared && first.empty())
          first = fmt::format("; {} {:.0f} at {} is {}", what, ids[k], show(place),
                              own == &frame ? "new" : "missing");
      }
    }
    report(frame.time, name,
           fmt::format("the count is {}, and {} in the baseline{}", frame.fields.at("id").rows(),
                       baseline.fields.at("id").rows(), first),
           std::move(points));
  }

  void by_id(const std::string& name, const char* what, const Frame& frame, const Frame& baseline) {
    const Values& ids = frame.fields.at("id");
    if (ids.numbers != baseline.fields.at("id").numbers) return report_other_ids(name, what, frame, baseline);
    const Values& positions = frame.fields.at("position");
    Frame points{frame.time, {{"position", positions}, {"id", ids}}};
    std::vector<double> excesses(ids.rows());
    std::vector<std::string> failed;
    Worst worst;
    for (const auto& [field, values] : frame.fields) {
      if (field == "id" || !baseline.fields.contains(field)) continue;
      const Values& expected = baseline.fields.at(field);
      if (values.components != expected.components) continue;
      const double allowance = allowances_.of_field(name, field);
      Values& gaps = points.fields[field + "_difference"] = {values.components};
      double greatest = 0;
      for (std::size_t k = 0; k < values.numbers.size(); ++k) {
        double gap = gap_between(values.numbers[k], expected.numbers[k]);
        const double period = field == "position" ? world_.period(k % 3) : 0;
        if (period > 0 && std::isfinite(gap)) gap = std::remainder(gap, period);
        gaps.numbers.push_back(gap);
        const double excess = excess_of(gap, allowance);
        const std::size_t row = k / values.components;
        excesses[row] = std::max(excesses[row], excess);
        greatest = std::max(greatest, excess);
        if (excess <= std::max(worst.excess, 1.0)) continue;
        worst = {excess, fmt::format("'{}' of {} {:.0f} at {} {}", field, what, ids.numbers[row],
                                     show(positions.row(row)),
                                     contrast(values.row(row), expected.row(row), gap, allowance))};
      }
      if (!passes(name, field, greatest)) failed.push_back(field);
    }
    if (failed.empty()) return;
    const auto count = std::ranges::count_if(excesses, [](double excess) { return excess > 1; });
    points.fields["excess"].numbers = std::move(excesses);
    report(frame.time, name,
           fmt::format("{}. In all, {} of {} {}s differ, in {}", worst.message, count, ids.rows(), what,
                       fmt::join(failed, ", ")),
           std::move(points));
  }

  /// From each point of `from` to the nearest of `to`.
  std::vector<double> distances(const Values& from, const Values& to) const {
    const Device& device = simulation_.device();
    const auto on_device = [&](Values positions) {
      for (std::size_t k = 0; k < positions.numbers.size(); ++k)
        positions.numbers[k] -= world_.origin.at(k % 3);
      Array array(device, device.info().has_double ? Scalar::float64 : Scalar::float32, positions.rows(), 3);
      array.write_converted(positions.numbers);
      return array;
    };
    const KdTree tree(on_device(to), {.period = {world_.period(0), world_.period(1), world_.period(2)}});
    return tree.nearest(on_device(from)).distances.read_converted();
  }

  void as_point_sets(const std::string& name, const Frame& frame, const Frame& baseline) {
    if (frame.fields.at("position") == baseline.fields.at("position")) return;
    double allowance = plan_.hausdorff.value_or(allowances_.of_field(name, "position"));
    // Points with no ids are a surface's vertices, which rounding can add or take away anywhere on it.
    if (!frame.fields.contains("id")) allowance = std::max(allowance, world_.spacing.value_or(0));
    Frame points{frame.time, {{"position", {3}}, {"distance", {}}, {"from_baseline", {}}}};
    Worst worst;
    for (const auto& [own, other] : {std::pair(&frame, &baseline), std::pair(&baseline, &frame)}) {
      const Values& positions = own->fields.at("position");
      std::ranges::copy(positions.numbers, std::back_inserter(points.fields["position"].numbers));
      const std::vector<double> gaps = distances(positions, other->fields.at("position"));
      for (std::size_t k = 0; k < gaps.size(); ++k) {
        points.fields["distance"].numbers.push_back(gaps[k]);
        points.fields["from_baseline"].numbers.push_back(own == &baseline ? 1 : 0);
        if (excess_of(gaps[k], allowance) <= worst.excess) continue;
        const std::string point = own->fields.contains("id")
                                      ? fmt::format("particle {:.0f}", own->fields.at("id").numbers[k])
                                      : "the point";
        worst = {excess_of(gaps[k], allowance),
                 fmt::format("the Hausdorff distance in 'position' is {:.3g}, and {:.3g} is allowed; the "
                             "farthest is {} at {} {}",
                             gaps[k], allowance, point, show(positions.row(k)),
                             own == &frame ? "of this run" : "of the baseline")};
      }
    }
    if (!passes(name, "position", worst.excess)) report(frame.time, name, worst.message, std::move(points));
  }

  const Plan& plan_;
  const Allowances& allowances_;
  const Simulation& simulation_;
  const World& world_;
  double longest_step_;
};

}  // namespace

Comparison compare(const Record& record, const Record& baseline, const Plan& plan,
                   const Allowances& allowances, const Simulation& simulation, double longest_step) {
  Comparer comparer(plan, allowances, simulation, longest_step);
  for (const auto& unlike : {unlike_keys(record.series, baseline.series, "group or grid"),
                             unlike_keys(record.tables, baseline.tables, "table")}) {
    if (unlike) comparer.result.differences.push_back({simulation.world().start_time, *unlike});
  }
  for (const auto& [name, frames] : record.series) {
    if (baseline.series.contains(name)) comparer.series(name, frames, baseline.series.at(name));
  }
  for (const auto& [name, columns] : record.tables) {
    if (baseline.tables.contains(name)) comparer.table(name, columns, baseline.tables.at(name));
  }
  std::ranges::stable_sort(comparer.result.differences, {}, &Difference::time);
  return std::move(comparer.result);
}

}  // namespace sphagnum::regression
