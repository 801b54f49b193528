#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Where a sensor reads, in the scene's coordinates: points, or with a length the starts of parallel rays.
struct Sites {
  std::vector<Vector> points;
  /// A unit vector.
  Vector direction{};
  double length = 0;

  bool operator==(const Sites&) const = default;
};

/// Brings to the host those particles of a group that are within a radius of some sites. It takes one pass
/// over the positions and one small read, and leaves the group as it is.
class Nearby {
 public:
  struct Particle {
    /// From the site to its nearest image.
    Vector offset;
    /// Its mass over its density in a fluid or a fitted solid, and otherwise a cube of the spacing.
    double volume;
    /// The components of the fields, one field after another.
    std::span<const double> values;
  };

  /// The particles of a solid that `is_fitted` to its true shape have volumes of their own.
  Nearby(const World& world, const Group& group, double radius, std::vector<const Field*> fields,
         bool is_fitted);

  /// Waits for the device, unless what it found the last time still holds.
  void update(const Sites& sites);
  /// In an order that depends only on their values. Some may lie a little beyond the radius.
  const std::vector<Particle>& of_site(std::size_t site) const { return particles_[site]; }

 private:
  void upload_sites();
  void queue_search(std::uint32_t counted) const;
  /// Rows of the site and all the fields, of this rank's particles.
  std::vector<double> read_records();

  const World& world_;
  const Group& group_;
  double radius_;
  /// The position, the mass and the density if it has volumes, and then those asked for.
  std::vector<const Field*> fields_;
  bool has_volumes_;
  /// Whether nothing that it reads can change while the group stands still.
  bool is_shape_only_;
  std::size_t width_ = 1;
  Sites sites_;
  Array bundles_;
  Group::Mark mark_;
  std::size_t size_ = 0;
  /// As nearby.cl fills it. Its size follows the number of pairs.
  Array table_;
  /// What its count stands at; nothing if it must be cleared.
  std::optional<std::uint32_t> counted_;
  std::vector<double> records_;
  std::vector<std::vector<Particle>> particles_;
};

/// Whether a ray in that direction moves along a periodic axis.
bool crosses_periods(const World& world, const Vector& direction);

}  // namespace sphagnum
