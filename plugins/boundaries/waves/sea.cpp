#include "sea.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/random.hpp>
#include <sphagnum/support/named_columns.hpp>
#include <sphagnum/support/spline.hpp>
#include <sphagnum/support/table_file.hpp>
#include <sphagnum/support/units.hpp>
#include <unsupported/Eigen/FFT>

#include "steady_phases.hpp"

namespace sphagnum {
namespace {

/// So many put about 30 into a JONSWAP spectrum's peak.
constexpr std::size_t sea_harmonics = 512;
constexpr double full_turn = 2 * std::numbers::pi;
/// One wave in 650 of a sea is higher than this times Hm0, by Rayleigh's distribution.
constexpr double highest_of_sea = 1.8;
/// Of the peak's frequency. A paddle would need too long a stroke below, and particles resolve nothing above.
constexpr double lowest_share = 0.3;
constexpr double highest_share = 4;

/// `sets` for each harmonic, from 0 to 1.
std::vector<double> draws_for(const Context& context, const Options& options, std::size_t sets = 2) {
  const auto seed = static_cast<std::uint64_t>(options.has("seed") ? options.integer("seed") : 0);
  // Whole numbers are the same in both precisions.
  std::vector<double> draws =
      random_uniform(context.device, {seed}, Scalar::uint32, sets * sea_harmonics).read_converted();
  for (double& draw : draws) draw *= 0x1p-32;
  return draws;
}

void steady(const Context& context, const Options& options, Sea& sea) {
  // The first two sets are the sea's own draws, which gave its frequencies.
  const std::vector<double> draws = draws_for(context, options, 2 + 128);
  choose_steady_phases(sea.harmonics, sea.peak_frequency, std::span(draws).last(128 * sea.harmonics.size()));
}

double peak_enhancement_of(const Options& options) {
  return options.has("peak_enhancement") ? options.real("peak_enhancement") : 3.3;
}

/// NewWave (Tromans et al. 1991): amplitudes in proportion to the spectrum, with all crests at the focus.
Sea focused_group(const Context& context, const Options& options, const Flume& flume, double distance) {
  const double height = options.real("height");
  Sea sea{.peak_frequency = full_turn / options.real("period"),
          .height = height,
          .greatest_height = 1.7 * height};
  const double time = options.real("time") - context.world.start_time;
  sea.harmonics =
      jonswap_sea(1, sea.peak_frequency, peak_enhancement_of(options), std::vector(2 * sea_harmonics, 0.5));
  // Its variance is 1/16.
  for (auto& [amplitude, frequency, phase] : sea.harmonics) {
    amplitude = 8 * height * amplitude * amplitude;
    phase = flume.wave_number(frequency) * distance - frequency * time;
  }
  // Waves up to this frequency make nine tenths of the crest.
  const double slowness = flume.slowness(1.6 * sea.peak_frequency);
  if (const double needed = distance * slowness + 2 * options.real("period"); time < needed) {
    context.log(LogLevel::warning,
                fmt::format("{}: the shorter waves cannot reach the focus by then, and its crest will be "
                            "low; make 'time' {:.3g} s or later",
                            options.where("time").text(), context.world.start_time + needed));
  }
  return sea;
}

/// Keeps the harmonics that a paddle can make, and gives the sea its heights. There are waves during
/// the share `busy` of the time in which the harmonics repeat.
void keep_band(const Context& context, const Options& options, double busy, Sea& sea) {
  const auto variance = [&] {
    double sum = 0;
    for (const Harmonic& harmonic : sea.harmonics) sum += harmonic.amplitude * harmonic.amplitude / 2;
    return sum / busy;
  };
  const double whole = variance();
  if (!(whole > 0)) throw InputError(options.where("file"), "this table has no waves; check its columns");
  std::erase_if(sea.harmonics, [&](const Harmonic& harmonic) {
    return harmonic.frequency < lowest_share * sea.peak_frequency ||
           harmonic.frequency > highest_share * sea.peak_frequency;
  });
  sea.height = 4 * std::sqrt(variance());
  sea.greatest_height = highest_of_sea * sea.height;
  context.log(variance() < 0.97 * whole ? LogLevel::warning : LogLevel::info,
              fmt::format("{}: this sea has an Hm0 of {:.4g} m and a peak period of {:.4g} s. The paddle "
                          "makes the periods from {:.3g} to {:.3g} s, which hold {:.1f} % of its energy",
                          options.where("file").text(), 4 * std::sqrt(whole), full_turn / sea.peak_frequency,
                          full_turn / sea.peak_frequency / highest_share,
                          full_turn / sea.peak_frequency / lowest_share, 100 * variance() / whole));
}

/// Frequencies in rad/s, and the variance in m2 for each rad/s.
NamedColumns read_spectrum(const Context& context, const Options& options) {
  ColumnRequest density{.names = {"density", "spectrum", "S"}, .takes_last_one = true};
  if (options.has("column")) density = {{options.text("column").value}};
  NamedColumns table = read_named_columns(options.path("file"), options.where("file"),
                                          {{{"frequency", "freq", "f", "omega"}}, density}, context.log);
  refuse_unless_rising(table, options.path("file").native(), options.where("file"));
  const std::string unit = lower_case(table.units[0].value);
  const bool is_angular = unit == "rad/s" || (unit.empty() && lower_case(table.names[0]) == "omega");
  if (!is_angular && !unit.empty() && unit != "hz" && unit != "1/s")
    throw InputError(
        table.units[0].where,
        fmt::format("a frequency cannot be in '{}'; give it in 'Hz' or 'rad/s'", table.units[0].value));
  // Of a density's unit, such as cm2/Hz or m2 s, only the length can differ.
  const std::string& density_unit = table.units[1].value;
  const std::optional<Unit> metres =
      read_unit(density_unit.empty() ? "m" : density_unit.substr(0, density_unit.find_first_not_of("cdfmt")));
  if (!metres || metres->dimension != std::array{1, 0, 0, 0})
    throw InputError(table.units[1].where,
                     fmt::format("a spectrum cannot be in '{}'; give it in 'm2/Hz'", density_unit));
  const bool is_per_radian = lower_case(density_unit).find("hz") == std::string::npos &&
                             (is_angular || density_unit.find("rad") != std::string::npos);
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    if (table.values[0][row] < 0 || table.values[1][row] < 0)
      throw InputError({options.path("file").native(), table.lines[row], 1},
                       "a spectrum has no values below zero");
    table.values[0][row] *= is_angular ? 1 : full_turn;
    table.values[1][row] *= metres->factor * metres->factor / (is_per_radian ? 1 : full_turn);
  }
  return table;
}

Sea sea_of_table(const Context& context, const Options& options) {
  const NamedColumns table = read_spectrum(context, options);
  const std::vector<double>& frequencies = table.values[0];
  const std::vector<double>& densities = table.values[1];
  Sea sea{.peak_frequency =
              frequencies[static_cast<std::size_t>(std::ranges::max_element(densities) - densities.begin())]};
  if (sea.peak_frequency == 0)
    throw InputError(options.where("file"),
                     "this spectrum has its peak at a frequency of zero; take the mean level out of it");
  // Straight between the rows, and zero beyond them.
  const auto variance_below = [&](double frequency) {
    double sum = 0;
    for (std::size_t row = 1; row < frequencies.size() && frequencies[row - 1] < frequency; ++row) {
      const double width = frequencies[row] - frequencies[row - 1];
      const double share = std::min((frequency - frequencies[row - 1]) / width, 1.0);
      sum += share * width * std::lerp(densities[row - 1], densities[row], share / 2);
    }
    return sum;
  };
  const double lowest = std::max(frequencies.front(), lowest_share * sea.peak_frequency);
  const double highest = std::min(frequencies.back(), highest_share * sea.peak_frequency);
  const double band = (highest - lowest) / sea_harmonics;
  const std::vector<double> draws = draws_for(context, options);
  for (std::size_t k = 0; k < sea_harmonics; ++k) {
    const double low = lowest + static_cast<double>(k) * band;
    sea.harmonics.push_back({std::sqrt(2 * std::max(variance_below(low + band) - variance_below(low), 0.0)),
                             low + draws[2 * k] * band, full_turn * draws[2 * k + 1]});
  }
  // One more stands for all that lies outside the band.
  sea.harmonics.push_back({std::sqrt(
      2 *
      std::max(variance_below(lowest) + variance_below(frequencies.back()) - variance_below(highest), 0.0))});
  keep_band(context, options, 1, sea);
  steady(context, options, sea);
  if (!options.has("height")) return sea;
  const double factor = options.real("height") / sea.height;
  for (Harmonic& harmonic : sea.harmonics) harmonic.amplitude *= factor;
  sea.height *= factor;
  sea.greatest_height *= factor;
  return sea;
}

Sea sea_of_record(const Context& context, const Options& options, const Flume& flume, double distance) {
  const World& world = context.world;
  const NamedColumns table = read_time_record(options, "m", context.log);
  const std::vector<double>& times = table.values[0];
  const double duration = times.back() - times.front();
  if (times.back() < world.end_time - 1e-9 * duration || times.front() > world.start_time + 1e-9 * duration) {
    throw InputError(options.where("file"),
                     fmt::format("this record lasts from {:.9g} to {:.9g} s, but the run from {:.9g} to "
                                 "{:.9g} s; add rows, or change 'start_time' or 'end_time'",
                                 times.front(), times.back(), world.start_time, world.end_time));
  }
  // Calm water follows the record, so that its end does not wrap around into its start.
  const std::size_t count = std::bit_ceil(2 * times.size());
  const std::size_t filled = 4 * count / 5;
  const double interval = duration / static_cast<double>(filled - 1);
  const Spline spline(times, table.values[1]);
  std::vector<double> samples(count);
  double mean = 0;
  for (std::size_t k = 0; k < filled; ++k)
    mean += (samples[k] = spline(times.front() + static_cast<double>(k) * interval)[0]) /
            static_cast<double>(filled);
  for (double& sample : std::span(samples).first(filled)) sample -= mean;
  std::vector<std::complex<double>> spectrum;
  Eigen::FFT<double>().fwd(spectrum, samples);
  Sea sea;
  double weights = 0;
  for (std::size_t k = 1; k < count / 2; ++k) {
    const double frequency = full_turn * static_cast<double>(k) / (static_cast<double>(count) * interval);
    const double amplitude = 2 * std::abs(spectrum[k]) / static_cast<double>(count);
    sea.harmonics.push_back({amplitude, frequency,
                             std::arg(spectrum[k]) + frequency * (world.start_time - times.front()) +
                                 flume.wave_number(frequency) * distance});
    // A record's spectrum is ragged, so its peak is a mean that is weighted by the square of the density.
    sea.peak_frequency += std::pow(amplitude, 4) * frequency;
    weights += std::pow(amplitude, 4);
  }
  sea.peak_frequency /= weights;
  keep_band(context, options, static_cast<double>(filled) / static_cast<double>(count), sea);
  const auto [trough, crest] = std::ranges::minmax(samples);
  sea.greatest_height = crest - trough;
  return sea;
}

}  // namespace

SolitaryWave::SolitaryWave(const Flume& flume, double of_height)
    : height(of_height),
      wave_number(std::sqrt(0.75 * height / (flume.depth + height)) / flume.depth),
      speed(std::sqrt(flume.gravity * (flume.depth + height))) {}

void check_sea_keys(const Options& options) {
  struct Keys {
    std::vector<std::string> needed;
    std::vector<std::string> allowed;
  };
  const std::map<std::string, Keys> by_spectrum{
      {"regular", {{"height", "period"}, {"ramp", "at"}}},
      {"jonswap", {{"height", "period"}, {"ramp", "at", "seed", "peak_enhancement"}}},
      {"solitary", {{"height"}, {}}},
      {"focused", {{"height", "period", "at", "time"}, {"ramp", "peak_enhancement"}}},
      {"table", {{"file"}, {"ramp", "at", "seed", "height", "column"}}},
      {"record", {{"file"}, {"ramp", "at", "column"}}}};
  const std::string& spectrum = options.text("spectrum").value;
  const auto& [needed, allowed] = by_spectrum.at(spectrum);
  for (const char* key :
       {"height", "period", "ramp", "seed", "peak_enhancement", "at", "time", "file", "column"}) {
    const bool is_needed = std::ranges::count(needed, key) > 0;
    if (is_needed && !options.has(key))
      throw InputError(
          options.where(),
          fmt::format("the stage 'wave_maker' needs the key '{}' for 'spectrum: {}'", key, spectrum));
    if (is_needed || !options.has(key) || std::ranges::count(allowed, key) > 0) continue;
    const auto takes_key = [&](const auto& entry) {
      return std::ranges::count(entry.second.needed, key) + std::ranges::count(entry.second.allowed, key) > 0;
    };
    const std::string other = takes_key(*by_spectrum.find("jonswap"))
                                  ? "jonswap"
                                  : std::ranges::find_if(by_spectrum, takes_key)->first;
    throw InputError(
        options.where(key),
        spectrum == "regular"
            ? fmt::format("regular waves have no '{}'; remove it, or add 'spectrum: {}'", key, other)
            : fmt::format("'spectrum: {}' has no '{}'; remove it", spectrum, key));
  }
}

Sea read_sea(const Context& context, const Options& options, const Flume& flume, double distance) {
  const std::string& spectrum = options.text("spectrum").value;
  if (spectrum == "focused") return focused_group(context, options, flume, distance);
  if (spectrum == "table") return sea_of_table(context, options);
  if (spectrum == "record") return sea_of_record(context, options, flume, distance);
  const double height = options.real("height");
  if (spectrum == "solitary") {
    const SolitaryWave wave(flume, height);
    // Half of its energy lies below about this.
    return {{}, 0.5 * wave.wave_number * wave.speed, height, height};
  }
  const double frequency = full_turn / options.real("period");
  if (spectrum == "regular") return {{{height / 2, frequency, 0}}, frequency, height, height};
  Sea sea{jonswap_sea(height, frequency, peak_enhancement_of(options), draws_for(context, options)),
          frequency, height, highest_of_sea * height};
  // Under the schemes of release 0.1, a seed keeps its sea.
  if (fills_true_shapes(context)) steady(context, options, sea);
  return sea;
}

}  // namespace sphagnum
