#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <sphagnum/services/estimates.hpp>

namespace sphagnum {
namespace {

/// Reads the line `LABEL: about 1.5 MB`. A Simulation tells these sizes only in its summary.
double bytes_in_summary(std::string_view summary, std::string_view label) {
  const std::string lead = fmt::format("\n{}: about ", label);
  const std::size_t place = summary.find(lead);
  if (place == std::string_view::npos) throw Error(fmt::format("the summary has no line '{}'", label));
  double megabytes = 0;
  std::from_chars(summary.data() + place + lead.size(), summary.data() + summary.size(), megabytes);
  return std::round(1e6 * megabytes);
}

}  // namespace

SceneSizeEstimate estimate_scene_size(const Simulation& simulation) {
  const std::string summary = simulation.summary();
  SceneSizeEstimate size{bytes_in_summary(summary, "Memory"), bytes_in_summary(summary, "Disk")};
  if (const double duration = simulation.world().end_time - simulation.world().start_time; duration > 0) {
    size.time_step = simulation.time_step();
    size.steps = std::ceil(duration / size.time_step);
  }
  return size;
}

}  // namespace sphagnum
