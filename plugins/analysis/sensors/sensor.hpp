#pragma once
// What `probe` and `gauge` share.
#include <cmath>
#include <sphagnum/registry.hpp>
#include <sphagnum/support/material_points.hpp>

#include "nearby.hpp"

namespace sphagnum {

/// How much of the space around a place is filled by the measured groups, and by solids: sums of volume times
/// kernel.
struct Shares {
  double fluid = 0;
  double solid = 0;
  /// The part of `solid` that lies lower than the place.
  double solid_below = 0;

  /// Beyond this share a place is in a solid, however the faces lie. A tank's inner corner has 7/8.
  static constexpr double buried = 0.9;

  /// 1 in the fluid and at a wall that it touches, 1/2 on its surface, and 0 outside.
  double wet() const;
};

/// An output stage that writes a row of readings, taken at one site or at several.
class Sensor : public Stage {
 public:
  void review() override;
  void start() override;
  void run() override;
  /// A number has some 19 characters.
  double output_bytes() const override { return 20.0 * static_cast<double>(columns_.size() + 1); }

  /// The names after `time`, site after site, and their values now.
  const std::vector<std::string>& columns() const { return columns_; }
  std::size_t site_count() const { return sites_.points.size(); }
  virtual std::vector<double> readings();

 protected:
  /// The particles of one spacing: those of the scene, or of one of its levels with their guards.
  struct View {
    const Context* context;
    double radius;
    std::vector<Nearby> measured;
    std::vector<Nearby> solids;
    /// Whether a site or a ray lay on its level at the last look. If not, it has found nothing.
    bool is_needed = true;
  };

  /// Gases count only if it `reads_gases`, or if the key `groups` names them.
  Sensor(Context& context, const Options& options, bool reads_gases = true);

  /// Names what `measure` gives, and the fields that the particles must bring along.
  void prepare_readings(const std::vector<std::string>& columns, const std::vector<Text>& fields);
  /// Appends the readings at one site.
  virtual void measure(const Sites& sites, std::size_t site, std::vector<double>& row) const = 0;
  /// Why that site will probably read nothing, if it will, with the remedy.
  virtual std::string doubt(const Sites& /*sites*/, std::size_t /*site*/) const { return {}; }
  const View& view_at(const Vector& place) const;

  /// The scheme's kernel, or else Wendland's C2 function. Its integral over the radius is 1.
  double kernel(const View& view, double squared_distance) const {
    if (squared_distance >= view.radius * view.radius) return 0;
    const double ratio = radius_ / view.radius;
    const double distance = ratio * std::sqrt(squared_distance);
    const double gain = ratio * ratio * (context_.world.dimensions == 2 ? 1 : ratio);
    if (!profile_.empty()) return gain * tabulated_kernel(distance);
    const double rest = 1 - distance / radius_;
    return gain * kernel_scale_ * (rest * rest) * (rest * rest) * (5 - 4 * rest);
  }

  Context& context_;
  Groups groups_;
  double radius_ = 0;
  /// As the scene gives them.
  Sites sites_;
  /// They are known from `review` on.
  std::vector<View> views_;
  const Group* followed_ = nullptr;
  /// The sites, if it follows an elastic group. They are known from `review` on.
  std::optional<MaterialPoints> material_points_;

 private:
  double tabulated_kernel(double distance) const;
  void read_sites(const Options& options);
  bool is_on_level(const View& view, const Sites& sites) const;
  void add_view(const Context& context);
  /// Finds the particles at the sites' present places, and returns those.
  Sites look();

  Location where_;
  std::string name_;
  bool has_own_radius_;
  /// Beyond this, a ray is outside the scene.
  double longest_ray_ = 0;
  std::vector<Text> fields_;
  double kernel_scale_ = 0;
  std::vector<double> profile_;
  /// For each site, the ending of its columns' names.
  std::vector<std::string> endings_;
  std::vector<std::string> columns_;
  std::optional<Table> table_;
};

/// The keys of a sensor: `own` among those that all have.
std::vector<Parameter> sensor_parameters(const std::string& stage, const std::vector<Parameter>& own);

/// A probe's columns for each site end with `wet`.
std::unique_ptr<Sensor> make_probe(Context& context, const Options& options);

}  // namespace sphagnum
