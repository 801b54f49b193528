#include "face_gauge.hpp"

#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

/// In spacings. The weight is (1 - u^2)^3, where u goes from -1 to 1 across the window.
constexpr double window_middle = 4.25;
constexpr double window_half_length = 4;

/// The weighted mean of a function of the distance from the face, in spacings.
template <class Function>
auto mean_over_window(const Function& function) {
  constexpr int points = 8;
  decltype(function(0.0)) sum{};
  double weights = 0;
  for (int k = 0; k < points; ++k) {
    const double u = (2.0 * k + 1) / points - 1;
    weights += std::pow(1 - u * u, 3);
    sum += std::pow(1 - u * u, 3) * function(window_middle + window_half_length * u);
  }
  return sum / weights;
}

}  // namespace

FaceGauge::FaceGauge(const Context& context, const PaddleSite& site, const Flume& flume, double level)
    : context_(context),
      flume_(flume),
      middle_(site.point({site.bounds.max[0], (site.bounds.min[1] + site.bounds.max[1]) / 2, level}) -
              context.world.origin),
      axes_(site.axes()),
      half_width_((site.bounds.max[1] - site.bounds.min[1]) / 2) {}

double FaceGauge::distance() const { return window_middle * *context_.world.spacing; }

std::complex<double> FaceGauge::response(double frequency) const {
  const double turn = flume_.wave_number(frequency) * *context_.world.spacing;
  return mean_over_window([&](double spacings) { return std::polar(1.0, -turn * spacings); });
}

double FaceGauge::standing_response(double frequency) const {
  return mean_over_window(
      [&](double spacings) { return flume_.standing_share(frequency, spacings * *context_.world.spacing); });
}

double FaceGauge::volume(double travel) const {
  const World& world = context_.world;
  const auto listed = [&](const Vector& vector) {
    return std::vector(vector.begin(), vector.begin() + world.dimensions);
  };
  // The window leans with a flap, which leaves its volume as it is.
  constexpr const char* formula =
      "mass / density * (abs(dot(x - middle, left)) <= half_width) * max(1 - ((dot(x - middle, ahead) - "
      "travel * max(1 + lean * dot(x - middle, up), 0) - distance) / half_length)^2, 0)^3";
  double sum = 0;
  for (const Group* fluid : without_gases(context_, context_.of_kind(GroupKind::fluid))) {
    gather_levels(context_, *fluid);
    if (fluid->size() == 0) continue;
    const Array volumes = elementwise(formula, {{"x", fluid->position().values()},
                                                {"mass", fluid->field("mass").values()},
                                                {"density", fluid->field("density").values()},
                                                {"middle", listed(middle_)},
                                                {"ahead", listed(axes_[0])},
                                                {"left", listed(axes_[1])},
                                                {"up", listed(axes_[2])},
                                                {"half_width", half_width_},
                                                {"travel", travel},
                                                {"lean", flume_.is_flap ? 1 / flume_.draught : 0.0},
                                                {"distance", distance()},
                                                {"half_length", window_half_length * *world.spacing}});
    sum += reduce(volumes, Reduction::sum).read_converted()[0];
  }
  return context_.ranks.sum(std::vector{sum})[0];
}

}  // namespace sphagnum
