// Moves a wall so that it makes the waves that a scene orders.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/vectors.hpp>

#include "absorption.hpp"
#include "fading.hpp"
#include "stroke.hpp"
#include "wave_review.hpp"
#include "waves.hpp"

namespace sphagnum {
namespace {

class WaveMaker : public Stage {
 public:
  WaveMaker(Context& context, const Options& options)
      : context_(context),
        options_(options),
        paddle_(context.group(options.text("paddle"))),
        ahead_(read_direction(options)),
        spectrum_(options.text("spectrum").value),
        began_(context.world.start_time),
        flume_{.gravity = length(context.world.gravity), .is_flap = options.text("type").value == "flap"} {
    check_sea_keys(options);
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
    if (flume_.is_flap && spectrum_ == "solitary")
      throw InputError(options.where("type"),
                       "a solitary wave moves the whole depth of water, so it needs a 'piston'");
    context.solids().set_motion(paddle_, [this](double time) { return pose(time); }, options.where("paddle"));
    stage_on_levels(context).needs_gathering = false;
  }

  // The motion needs the filled groups. Until then the paddle is at rest, as it will be at the start.
  void review() override {
    if (paddle_.size() == 0)
      throw InputError(options_.where("paddle"), "the paddle has no particles; fill it with a box");
    const PaddleSite site(context_, paddle_, ahead_);
    const double level = fit_flume(site);
    hinge_ = site.point({site.bounds.max[0], 0, level - flume_.draught});
    const double distance = distance_to_target(site);
    Sea sea = read_sea(context_, options_, flume_, distance);
    if (distance > 0) make_up_for_fading(context_, options_, flume_, distance, sea);
    if (options_.boolean("absorb")) prepare_absorption(site, level, sea);
    plan_stroke(sea);

    auto [back, forth] = stroke_->range(context_.world.end_time - context_.world.start_time);
    const double wavelength = 2 * std::numbers::pi / flume_.wave_number(sea.peak_frequency);
    const std::string waves =
        spectrum_ == "solitary"
            ? fmt::format("wave travels at {:.4g} m/s", SolitaryWave(flume_, sea.height).speed)
            : fmt::format("{}wavelength is {:.4g} m", spectrum_ == "regular" ? "" : "peak's ", wavelength);
    context_.log(
        LogLevel::info,
        fmt::format("{}: in {:.4g} m of water the {}, and '{}' has a stroke of {:.4g} m at the still level{}",
                    options_.where().text(), flume_.depth, waves, paddle_.name(), forth - back,
                    absorption_ ? ", or twice that while it absorbs" : ""));
    review_waves(context_, options_, flume_, sea);
    const double factor = absorption_ ? 2 : 1;
    review_paddle(context_, options_, flume_, sea, site, level, {factor * back, factor * forth});
  }

  // One that joins a resumed run starts there, from rest.
  void start() override { began_ = context_.time; }

  void run() override {
    if (!absorption_ || !absorption_->is_due(context_.time)) return;
    const double travel = travel_at(context_.time).distance;
    absorption_->measure(context_.time, gauge_->volume(travel),
                         stroke_->expected_elevation(context_.time - began_, travel));
  }

  void keep(const State& state) override {
    std::optional<double> late = began_ != context_.world.start_time ? std::optional(began_) : std::nullopt;
    state.keep("began", late);
    began_ = late.value_or(context_.world.start_time);
    if (absorption_ && (!state.is_restoring() || state.has("absorption")))
      absorption_->keep(state.part("absorption"));
  }

 private:
  double spacing() const { return *context_.world.spacing; }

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

  /// From the face to the key `at`.
  double distance_to_target(const PaddleSite& site) const {
    if (!options_.has("at")) return 0;
    const double distance = dot(options_.vector("at") - site.point({site.bounds.max[0], 0, 0}), ahead_);
    if (distance > -spacing()) return distance;
    throw InputError(
        options_.where("at"),
        fmt::format("this lies behind '{}'; give a point in the water before it", paddle_.name()));
  }

  void prepare_absorption(const PaddleSite& site, double level, const Sea& sea) {
    gauge_.emplace(context_, site, flume_, level);
    if (gauge_->volume(0) == 0)
      throw InputError(
          options_.where("absorb"),
          fmt::format("'{}' measures the water before it, and there is none; fill it up to the face",
                      paddle_.name()));
    absorption_.emplace(flume_, *gauge_, sea.peak_frequency, spectrum_ == "regular");
    if (absorption_->reflection() < 0.2) return;
    context_.log(LogLevel::warning,
                 fmt::format("{}: '{}' will still reflect {:.0f} % of these waves, which are short for its "
                             "type and the spacing; narrow that{}",
                             options_.where("absorb").text(), paddle_.name(), 100 * absorption_->reflection(),
                             flume_.is_flap ? "" : ", or take a 'flap'"));
  }

  void plan_stroke(const Sea& sea) {
    const FaceGauge* gauge = gauge_ ? &*gauge_ : nullptr;
    if (spectrum_ == "solitary") {
      stroke_ = solitary_stroke(flume_, sea.height, gauge);
      return;
    }
    const bool is_full_piston = !flume_.is_flap && flume_.draught > flume_.depth - spacing() / 2;
    // Under the schemes of release 0.1, a JONSWAP sea stays as it was there.
    const bool is_wanted = options_.has("second_order")
                               ? options_.boolean("second_order")
                               : spectrum_ != "jonswap" || fills_true_shapes(context_);
    const double period =
        options_.has("period") ? options_.real("period") : 2 * std::numbers::pi / sea.peak_frequency;
    const double ramp = options_.has("ramp")
                            ? options_.real("ramp")
                            : (spectrum_ == "record" || spectrum_ == "focused" ? 1 : 2) * period;
    stroke_ = harmonic_stroke(flume_, sea, ramp, is_wanted && is_full_piston, gauge);
  }

  Travel travel_at(double time) const {
    if (!stroke_) return {};
    return absorption_ ? stroke_->at(time - began_) + absorption_->at(time) : stroke_->at(time - began_);
  }

  Pose pose(double time) const {
    const Travel travel = travel_at(time);
    if (!flume_.is_flap || !stroke_) {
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

  Context& context_;
  Options options_;
  Group& paddle_;
  Vector ahead_;
  std::string spectrum_;
  double began_;
  Flume flume_;
  Vector hinge_{};
  std::unique_ptr<Stroke> stroke_;
  std::optional<FaceGauge> gauge_;
  std::optional<Absorption> absorption_;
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
            .doc = "From trough to crest. Of a sea, the significant height Hm0; a `table` is scaled to it. "
                   "Of a solitary or focused wave, the crest's above the still level.",
            .unit = "m",
            .optional = true,
            .positive = true},
           {.name = "period",
            .doc = "Of a sea or a focused wave, the peak's.",
            .unit = "s",
            .optional = true,
            .positive = true},
           {.name = "absorb",
            .type = boolean,
            .doc = "Whether the paddle also takes out the waves that come back.",
            .default_value = yaml("false")},
           {.name = "type",
            .type = text,
            .doc = "A piston slides. A flap turns about the foot of its face, or where that meets the bed.",
            .default_value = yaml("piston"),
            .choices = {"piston", "flap"}},
           direction_parameter("From the paddle to the water, and level."),
           {.name = "spectrum",
            .type = text,
            .doc =
                "One sine; a sea that does not repeat, with JONSWAP's spectrum or that of a `table`; one "
                "solitary wave; a group that is `focused` to one crest; or a measured `record` of elevation.",
            .default_value = yaml("regular"),
            .choices = {"regular", "jonswap", "table", "solitary", "focused", "record"}},
           {.name = "file",
            .type = path,
            .doc = "A `table` has the columns `frequency` in Hz and `density` in m2/Hz. A `record` has "
                   "`time` and the elevation.",
            .optional = true},
           {.name = "column",
            .type = text,
            .doc = "The file's column of densities or elevations, if it has several.",
            .optional = true},
           {.name = "at",
            .type = vector,
            .doc = "Where the waves are to be as ordered: the focus, or the place of a record. Under `flow` "
                   "the paddle makes up for what they lose on their way there. Default: the paddle.",
            .unit = "m",
            .optional = true},
           {.name = "time", .doc = "Of the focus.", .unit = "s", .optional = true},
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
            .doc = "The time in which the stroke grows from rest. Default: two periods; one for a record or "
                   "a focused wave.",
            .unit = "s",
            .optional = true,
            .positive = true},
           {.name = "second_order",
            .type = boolean,
            .doc = "Whether a piston that reaches the bed also makes the bound waves of the second order, "
                   "short and long, so that no stray free ones beat with them. Default: true, but for "
                   "`jonswap` only under `flow`.",
            .optional = true}},
      .make = construct<WaveMaker>,
      .runs_split = true};
}

}  // namespace sphagnum
