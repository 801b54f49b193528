// Moves a wall so that it makes the waves that a scene orders.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <sphagnum/random.hpp>

#include <sphagnum/support/vectors.hpp>
#include "harmonic_sum.hpp"
#include "paddle_site.hpp"
#include "wave_theory.hpp"
#include "waves.hpp"

namespace sphagnum {
namespace {

/// So many put about 30 into a JONSWAP spectrum's peak.
constexpr std::size_t sea_harmonics = 512;

class WaveMaker : public Stage {
 public:
  WaveMaker(Context& context, const Options& options)
      : context_(context),
        options_(options),
        paddle_(context.group(options.text("paddle"))),
        ahead_(read_direction(options)),
        is_regular_(options.text("spectrum").value == "regular"),
        height_(options.real("height")),
        period_(options.real("period")),
        ramp_(options.has("ramp") ? options.real("ramp") : 2 * period_),
        began_(context.world.start_time),
        flume_{.gravity = length(context.world.gravity), .is_flap = options.text("type").value == "flap"} {
    if (flume_.gravity == 0) throw InputError(options.where(), "waves need 'gravity'; give it in the scene");
    if (paddle_.kind() != GroupKind::wall) {
      throw InputError(options.where("paddle"),
                       fmt::format("'{}' is no wall; make the paddle a group of its own, of the kind 'wall'",
                                   paddle_.name()));
    }
    // Under a slanted gravity, which stands for a sloping bed, the waves still run along the bed.
    if (std::abs(dot(ahead_, context.world.up())) > 0.1) {
      throw InputError(options.where("direction"),
                       "the waves must travel level; give a 'direction' at right angles to gravity");
    }
    for (const char* key : {"seed", "peak_enhancement"}) {
      if (is_regular_ && options.has(key)) {
        throw InputError(
            options.where(key),
            fmt::format("regular waves have no '{}'; remove it, or add 'spectrum: jonswap'", key));
      }
    }
    context.solids().set_motion(paddle_, [this](double time) { return pose(time); }, options.where("paddle"));
  }

  // The motion needs the filled groups. Until then it has no harmonics, and the paddle is at rest, as it will
  // be at the start.
  void review() override {
    if (paddle_.size() == 0)
      throw InputError(options_.where("paddle"), "the paddle has no particles; fill it with a box");
    const PaddleSite site(context_, paddle_, ahead_);
    const double level = fit_flume(site);
    hinge_ = site.point({site.bounds.max[0], 0, level - flume_.draught});
    plan_travel();

    const double wavelength = 2 * std::numbers::pi / flume_.wave_number(frequency());
    const auto [back, forth] = travel_range();
    context_.log(
        LogLevel::info,
        fmt::format("{}: in {:.4g} m of water the {} is {:.4g} m, and '{}' has a stroke of {:.4g} m "
                    "at the still level",
                    options_.where().text(), flume_.depth, is_regular_ ? "wavelength" : "peak's wavelength",
                    wavelength, paddle_.name(), forth - back));
    review_waves(wavelength);
    review_paddle(site, level, back, forth);
  }

  // One that joins a resumed run starts there, from rest.
  void start() override { began_ = context_.time; }

  void keep(const State& state) override {
    std::optional<double> late = began_ != context_.world.start_time ? std::optional(began_) : std::nullopt;
    state.keep("began", late);
    began_ = late.value_or(context_.world.start_time);
  }

 private:
  double frequency() const { return 2 * std::numbers::pi / period_; }
  double spacing() const { return *context_.world.spacing; }
  /// One wave in 650 of a sea is higher than this, by Rayleigh's distribution.
  double greatest_height() const { return is_regular_ ? height_ : 1.8 * height_; }

  /// Returns the still level.
  double fit_flume(const PaddleSite& site) {
    if (!site.water && !options_.has("depth")) {
      throw InputError(options_.where("direction"),
                       fmt::format("there is no fluid before '{}'; point 'direction' from the paddle to the "
                                   "water, or give the 'depth' that the water will have",
                                   paddle_.name()));
    }
    const double foot = site.bounds.min[2];
    const double bed = site.water ? site.water->min[2] : foot;
    flume_.depth = options_.has("depth") ? options_.real("depth") : site.water->max[2] - bed;
    const double level = bed + flume_.depth;
    flume_.draught = level - std::max(foot, bed);
    if (flume_.draught < spacing() / 2) {
      throw InputError(options_.where("paddle"),
                       fmt::format("'{}' does not reach into the water; lower its foot", paddle_.name()));
    }
    return level;
  }

  void plan_travel() {
    std::vector<Harmonic> harmonics{{height_ / 2, frequency(), 0}};
    if (!is_regular_) {
      const auto seed = static_cast<std::uint64_t>(options_.has("seed") ? options_.integer("seed") : 0);
      // Whole numbers are the same in both precisions.
      std::vector<double> draws =
          random_uniform(context_.device, {seed}, Scalar::uint32, 2 * sea_harmonics).read_converted();
      for (double& draw : draws) draw *= 0x1p-32;
      harmonics =
          jonswap_sea(height_, frequency(),
                      options_.has("peak_enhancement") ? options_.real("peak_enhancement") : 3.3, draws);
    }
    for (Harmonic& harmonic : harmonics) harmonic.amplitude /= flume_.transfer(harmonic.frequency);
    const bool is_full_piston = !flume_.is_flap && flume_.draught > flume_.depth - spacing() / 2;
    if (is_regular_ && is_full_piston && options_.boolean("second_order"))
      harmonics.push_back(second_order_travel(flume_, frequency(), height_));
    travel_ = HarmonicSum(std::move(harmonics));
  }

  Pose pose(double time) const {
    const Travel travel = travel_.ramped(ramp_, time - began_);
    if (!flume_.is_flap || travel_.empty()) {
      return {.center = travel.distance * ahead_,
              .velocity = travel.speed * ahead_,
              .acceleration = travel.acceleration * ahead_};
    }
    const Vector across = cross(context_.world.up(), ahead_);
    const Vector axis = 1 / length(across) * across;
    const double angle = travel.distance / flume_.draught;
    Pose pose{.pivot = hinge_,
              .center = hinge_,
              .angular_velocity = travel.speed / flume_.draught * axis,
              .angular_acceleration = travel.acceleration / flume_.draught * axis};
    // Rodrigues's formula. A rotation's rows are the axes, turned back.
    for (Vector& row : pose.rotation)
      row = row + std::sin(angle) * cross(row, axis) + (1 - std::cos(angle)) * cross(axis, cross(axis, row));
    return pose;
  }

  /// The farthest back and forth that the paddle goes at the still level: in a sea during this run, as far as
  /// its first thousand periods.
  std::pair<double, double> travel_range() const {
    const double duration = context_.world.end_time - context_.world.start_time;
    const double periods = is_regular_ ? 1 : std::clamp(duration / period_, 1.0, 1000.0);
    const int samples_in_period = is_regular_ ? 360 : 20;
    std::pair<double, double> range;
    for (int sample = 0; sample < periods * samples_in_period; ++sample) {
      const double distance = travel_.ramped(0, sample * period_ / samples_in_period).distance;
      range = {std::min(range.first, distance), std::max(range.second, distance)};
    }
    return range;
  }

  void warn(const char* key, const std::string& text) const {
    context_.log(LogLevel::warning, options_.where(key).text() + ": " + text);
  }

  void review_waves(double wavelength) const {
    // Miche's limit on the steepness, and McCowan's in shallow water.
    const double breaking =
        std::min(0.142 * wavelength * std::tanh(2 * std::numbers::pi * flume_.depth / wavelength),
                 0.78 * flume_.depth);
    if (greatest_height() > breaking) {
      warn("height", fmt::format("waves of {:.3g} m will break, as all above {:.3g} m do at this period and "
                                 "depth; lower 'height', or lengthen 'period'",
                                 greatest_height(), breaking));
    } else if (is_regular_ && flume_.nonlinearity(frequency(), height_) > 1) {
      warn("height", fmt::format("waves above {:.3g} m are cnoidal at this period and depth, and will change "
                                 "shape as they travel; lower 'height', or shorten 'period'",
                                 height_ / flume_.nonlinearity(frequency(), height_)));
    }
    if (height_ < 3.99 * spacing()) {
      warn("height",
           fmt::format("the waves are only {:.2g} spacings high, and will fade as they travel; make "
                       "the spacing {:.3g} m or less",
                       height_ / spacing(), height_ / 4));
    }
  }

  void review_paddle(const PaddleSite& site, double level, double back, double forth) const {
    const auto [low, high] = site.bounds;
    const double face = high[0];
    const double middle = (low[1] + high[1]) / 2;
    const double half = spacing() / 2;
    const double lean = flume_.is_flap ? std::cos(std::max(forth, -back) / flume_.draught) : 1;
    const double top = (high[2] - level + flume_.draught) * lean - flume_.draught;
    if (top < 0.75 * greatest_height()) {
      warn("paddle", fmt::format("the waves will spill over '{}'; make it {:.2g} m taller", paddle_.name(),
                                 greatest_height() - top));
    }
    if (site.is_walled({face + back + half, middle, level - half})) {
      warn("paddle",
           fmt::format("'{}' draws back {:.3g} m, into another wall; start the tank farther behind it",
                       paddle_.name(), -back));
    }
    // Where walls must be: under the face, and beside it if they are at rest.
    const double foot_back = flume_.is_flap ? 0 : back;
    bool has_gap = !site.is_walled({face + foot_back - half, middle, level - flume_.draught - half});
    for (const double side : {low[1] - half, high[1] + half}) {
      has_gap |= context_.world.dimensions == 3 && site.is_walled({face + half, side, level - half}) &&
                 !site.is_walled({face + back - half, side, level - half});
    }
    if (has_gap) {
      warn("paddle", fmt::format("water will escape past '{}', which draws back {:.3g} m; continue the walls "
                                 "under and beside it that far",
                                 paddle_.name(), -back));
    }
  }

  Context& context_;
  Options options_;
  Group& paddle_;
  Vector ahead_;
  bool is_regular_;
  double height_;
  double period_;
  double ramp_;
  double began_;
  Flume flume_;
  Vector hinge_{};
  /// Of the paddle's face, at the still level.
  HarmonicSum travel_;
};

}  // namespace

StageType wave_maker_stage() {
  using enum ParameterType;
  return {
      .name = "wave_maker",
      .doc = "Moves a wall so that it makes waves of a given height and period.",
      .parameters =
          {{.name = "paddle", .type = text, .doc = "A wall group of its own, upright and at rest."},
           {.name = "height",
            .doc = "From trough to crest; of a spectrum, the significant height Hm0.",
            .unit = "m",
            .positive = true},
           {.name = "period", .doc = "Of a spectrum, the peak's.", .unit = "s", .positive = true},
           {.name = "type",
            .type = text,
            .doc = "A piston slides. A flap turns about the foot of its face, or where that meets the bed.",
            .default_value = yaml("piston"),
            .choices = {"piston", "flap"}},
           direction_parameter("From the paddle to the water, and level."),
           {.name = "spectrum",
            .type = text,
            .doc = "One sine, or an irregular sea that does not repeat.",
            .default_value = yaml("regular"),
            .choices = {"regular", "jonswap"}},
           {.name = "peak_enhancement",
            .doc = "JONSWAP's gamma; 1 gives Pierson and Moskowitz's spectrum. Default: 3.3.",
            .optional = true,
            .min = 1},
           {.name = "seed",
            .type = integer,
            .doc = "Each gives another sea of that spectrum. Default: 0.",
            .optional = true},
           {.name = "depth",
            .doc = "Of the still water at the paddle. Default: as it is filled.",
            .unit = "m",
            .optional = true,
            .positive = true},
           {.name = "ramp",
            .doc = "The time in which the stroke grows from rest. Default: two periods.",
            .unit = "s",
            .optional = true,
            .positive = true},
           {.name = "second_order",
            .type = boolean,
            .doc = "Whether a piston that reaches the bed keeps regular waves free of a stray second "
                   "harmonic (Madsen 1971).",
            .default_value = yaml("true")}},
      .make = construct<WaveMaker>,
      .runs_split = true};
}

}  // namespace sphagnum
