#include "families.hpp"

#include <sphagnum/internal/near_index.hpp>

#include "clusters.hpp"

namespace sphagnum {
namespace {

/// In coarse spacings. A guard that is farther from the centre of its children is put there anew.
constexpr double greatest_drift = 0.7;
/// In coarse spacings. At the start, a fine particle with no coarse one so near has no family.
constexpr double first_reach = 1.3;

constexpr std::uint32_t nobody = std::numeric_limits<std::uint32_t>::max();

/// From a parent to each of its children: layers of a lattice across the direction of gravity, as a cell at a
/// free surface has them.
std::vector<Vector> child_offsets(const EdgeSite& site, std::size_t count) {
  const Vector up = site.world.up();
  const std::size_t axes = site.world.axes();
  const auto upright = static_cast<std::size_t>(
      std::ranges::max_element(up, {}, [](double part) { return std::abs(part); }) - up.begin());
  const std::size_t in_layer = axes == 2 ? 2 : 4;
  std::vector<Vector> offsets(count);
  Vector sum{};
  for (std::size_t k = 0; k < count; ++k) {
    offsets[k].at((upright + 1) % axes) = static_cast<double>(k % 2);
    if (axes == 3) offsets[k].at((upright + 2) % axes) = static_cast<double>(k / 2 % 2);
    offsets[k].at(upright) =
        std::copysign(std::floor(static_cast<double>(k) / static_cast<double>(in_layer)), up[upright]);
    sum = sum + offsets[k];
  }
  for (Vector& offset : offsets) offset = site.spacing() / 2 * (offset - sum / static_cast<double>(count));
  return offsets;
}

/// Numbers the families anew, one after another, and notes what becomes of their members.
class FamilyPlan {
 public:
  FamilyPlan(const EdgeSite& site, Edge& edge) : site_(site), edge_(edge), periods_(site.world.periods()) {}

  void plan_first() {
    const std::vector<Relative>& coarse = edge_.coarse.particles;
    const std::vector<Relative>& fine = edge_.fine.particles;
    std::vector<NearIndex::Entry> entries;
    entries.reserve(coarse.size());
    for (std::uint32_t k = 0; k < coarse.size(); ++k) entries.emplace_back(coarse[k].position, k);
    const double reach = first_reach * site_.spacing();
    const NearIndex index(site_.world, entries, reach);
    std::vector<Children> broods(coarse.size());
    clear_slots();
    for (const std::uint32_t child : in_order_of_ids(fine, [](const Relative&) { return true; })) {
      // Ties go to the lower id.
      std::tuple<double, std::int32_t, std::uint32_t> nearest{std::numeric_limits<double>::infinity(), 0,
                                                              nobody};
      index.for_each_near(fine[child].position, reach, [&](std::uint32_t parent, const Vector& offset) {
        const double distance = std::round(1e3 * length(offset) / site_.spacing());
        if (!broods[parent].is_full()) nearest = std::min(nearest, {distance, coarse[parent].id, parent});
      });
      if (const std::uint32_t parent = std::get<2>(nearest); parent != nobody) {
        broods[parent].add(child);
      } else if (site_.depth(fine[child].position) <= 0) {
        edge_.fine.removed.push_back(child);
      }
    }
    for (const std::uint32_t parent : in_order_of_ids(coarse, [](const Relative&) { return true; }))
      add_first(parent, broods[parent]);
    edge_.has_changed = true;
  }

  void plan() {
    read_families();
    const std::vector<std::uint32_t> childless =
        in_order_of_ids(edge_.coarse.particles, [](const Relative& particle) { return particle.slot == 0; });
    std::vector<std::uint32_t> free =
        in_order_of_ids(edge_.fine.particles, [](const Relative& particle) { return particle.slot == 0; });
    clear_slots();
    std::vector<Children> clusters;
    std::vector<std::uint32_t> guards;
    for (const Family& family : families_) {
      if (family.fluid_parent != nobody) {
        add_outer(family.fluid_parent, family.guard_children);
      } else if (review_inner(family, free)) {
        clusters.push_back(family.fluid_children);
        guards.push_back(family.guard_parent);
      }
    }
    for (const std::uint32_t parent : childless) add_outer(parent, {});
    edge_.has_changed = regroup(site_, edge_.fine.particles, free, clusters);
    guards.resize(clusters.size(), nobody);
    for (std::size_t k = 0; k < clusters.size(); ++k) add_inner(guards[k], clusters[k]);
    for (const Changes* changes : {&edge_.coarse, &edge_.fine}) {
      edge_.has_changed = edge_.has_changed || !changes->crossing.empty() || !changes->removed.empty() ||
                          !changes->newcomers.empty();
    }
  }

 private:
  /// As it was. Its members may have left the level since.
  struct Family {
    std::uint32_t fluid_parent = nobody;
    std::uint32_t guard_parent = nobody;
    Children fluid_children;
    Children guard_children;
  };

  template <class Test>
  static std::vector<std::uint32_t> in_order_of_ids(const std::vector<Relative>& particles,
                                                    const Test& test) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t k = 0; k < particles.size(); ++k) {
      if (test(particles[k])) indices.push_back(k);
    }
    std::ranges::sort(indices, {}, [&](std::uint32_t k) { return particles[k].id; });
    return indices;
  }

  void read_families() {
    families_.resize(edge_.starts.size() - 1);
    for (std::uint32_t k = 0; k < edge_.coarse.particles.size(); ++k) {
      const Relative& parent = edge_.coarse.particles[k];
      if (parent.slot == 0) continue;
      Family& family = families_.at(static_cast<std::size_t>(parent.slot) - 1);
      (parent.is_guard ? family.guard_parent : family.fluid_parent) = k;
    }
    const std::vector<Relative>& fine = edge_.fine.particles;
    std::vector<std::uint32_t> by_slot(edge_.starts.back() + 1, nobody);
    for (std::uint32_t k = 0; k < fine.size(); ++k) by_slot.at(static_cast<std::size_t>(fine[k].slot)) = k;
    for (std::size_t family = 0; family < families_.size(); ++family) {
      for (std::uint32_t slot = edge_.starts[family] + 1; slot <= edge_.starts[family + 1]; ++slot) {
        if (const std::uint32_t child = by_slot[slot]; child != nobody)
          (fine[child].is_guard ? families_[family].guard_children : families_[family].fluid_children)
              .add(child);
      }
    }
  }

  void clear_slots() {
    edge_.starts = {0};
    for (Changes* changes : {&edge_.coarse, &edge_.fine}) {
      for (Relative& particle : changes->particles) particle.slot = 0;
    }
  }

  /// Begins a family, and returns its parent's slot.
  std::int32_t next_family() {
    edge_.starts.push_back(edge_.starts.back());
    return static_cast<std::int32_t>(edge_.starts.size() - 1);
  }
  std::int32_t next_child() { return static_cast<std::int32_t>(++edge_.starts.back()); }

  void number(Changes& changes, const Children& children) {
    for (const std::uint32_t child : children) changes.particles[child].slot = next_child();
  }

  static void append(std::vector<std::uint32_t>& list, const Children& children) {
    list.insert(list.end(), children.begin(), children.end());
  }

  void add_first(std::uint32_t parent, const Children& children) {
    Relative& particle = edge_.coarse.particles[parent];
    const double depth = site_.depth(particle.position);
    if (depth > 0) {
      edge_.coarse.removed.push_back(parent);
      if (depth < depths::inner_guards) add_inner(nobody, children);
    } else if (depth < depths::outer_guards || children.empty()) {
      append(edge_.fine.removed, children);
      add_outer(parent, {});
    } else {
      particle.slot = next_family();
      number(edge_.fine, children);
      append(edge_.fine.crossing, children);
    }
  }

  /// For a parent that is fluid.
  void add_outer(std::uint32_t parent, const Children& children) {
    Relative& particle = edge_.coarse.particles[parent];
    const double depth = site_.depth(particle.position);
    if (depth < depths::outer_guards - (children.empty() ? 0 : 2 * depths::lag))
      return append(edge_.fine.removed, children);
    particle.slot = next_family();
    if (children.empty()) return split(particle);
    number(edge_.fine, children);
    if (depth <= depths::lag) return;
    edge_.coarse.crossing.push_back(parent);
    append(edge_.fine.crossing, children);
    // The cut cells of the start have not quite the same mass on both levels.
    const double factor = particle.mass / bulk_of(children, edge_.fine.particles, periods_).mass;
    for (const std::uint32_t child : children) {
      const Relative& own = edge_.fine.particles[child];
      edge_.jumps.push_back({particle.position, own.position, factor * own.mass});
    }
    if (std::abs(factor - 1) < 1e-6) return;
    for (const std::uint32_t child : children) edge_.fine.particles[child].mass *= factor;
    append(edge_.fine.reweighed, children);
  }

  void split(const Relative& parent) {
    const double count =
        std::clamp(std::round(parent.mass / site_.child_mass()), 1.0, static_cast<double>(Children::room));
    std::vector<Vector>& offsets = offsets_.at(static_cast<std::size_t>(count));
    if (offsets.empty()) offsets = child_offsets(site_, static_cast<std::size_t>(count));
    for (const Vector& offset : offsets)
      edge_.fine.newcomers.push_back(
          {parent.position + offset, parent.mass / count, next_child(), parent.rank});
  }

  /// For a family whose parent is no fluid. Returns whether it stays so.
  bool review_inner(const Family& family, std::vector<std::uint32_t>& free) {
    append(edge_.fine.removed, family.guard_children);
    if (family.guard_parent == nobody) return false;
    const Children& children = family.fluid_children;
    const double depth = site_.depth(bulk_of(children, edge_.fine.particles, periods_).center);
    if (children.empty() || depth > depths::inner_guards + 2 * depths::lag) {
      edge_.coarse.removed.push_back(family.guard_parent);
      append(free, children);
      return false;
    }
    if (depth >= -depths::lag) return true;
    edge_.coarse.particles[family.guard_parent].slot = next_family();
    edge_.coarse.crossing.push_back(family.guard_parent);
    for (const std::uint32_t child : children) {
      const Relative& own = edge_.fine.particles[child];
      edge_.jumps.push_back({own.position, edge_.coarse.particles[family.guard_parent].position, own.mass});
    }
    number(edge_.fine, children);
    append(edge_.fine.crossing, children);
    return false;
  }

  /// For children that are fluid, with the guard that was their parent, if any.
  void add_inner(std::uint32_t parent, const Children& children) {
    Changes& guards = edge_.coarse;
    const auto [mass, center] = bulk_of(children, edge_.fine.particles, periods_);
    const bool stays = parent != nobody && !children.empty() &&
                       length(offset_between(guards.particles[parent].position, center, periods_)) <
                           greatest_drift * site_.spacing();
    if (parent != nobody && !stays) guards.removed.push_back(parent);
    if (children.empty()) return;
    const std::int32_t slot = next_family();
    number(edge_.fine, children);
    if (stays) {
      guards.particles[parent].slot = slot;
      return;
    }
    guards.newcomers.push_back({center, mass, slot, edge_.fine.particles[*children.begin()].rank});
  }

  const EdgeSite& site_;
  Edge& edge_;
  Vector periods_;
  std::vector<Family> families_;
  /// By the number of children.
  std::array<std::vector<Vector>, Children::room + 1> offsets_;
};

}  // namespace

void plan_first_families(const EdgeSite& site, Edge& edge) { FamilyPlan(site, edge).plan_first(); }
void plan_families(const EdgeSite& site, Edge& edge) { FamilyPlan(site, edge).plan(); }

}  // namespace sphagnum
