// The shape `mesh`: the inside of a surface, or a shell on it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/internal/separable_shape.hpp>
#include <sphagnum/support/lattice.hpp>
#include "built_in_vtk_plugins.hpp"
#include "interior.hpp"
#include "mesh_file.hpp"
#include "mesh_parts.hpp"
#include "open_shell.hpp"
#include "placement.hpp"
#include "polygons.hpp"

namespace sphagnum::mesh {
namespace {

/// Vertices nearer than this share of the longest side are one.
constexpr double weld_share = 1e-6;
/// Each point is judged this many spacings from its place. So a row that lies on a face is inside for just
/// one of two opposite faces, however the file was rounded. The last axis decides on slopes, which keeps a
/// symmetric tank symmetric.
constexpr Vector nudge_in_spacings{0.00023, 0.00089, 0.0031};
/// The least that a particle takes on the device, in reals.
constexpr double reals_for_particle = 20;

class MeshShape : public LatticeShape, public ConcurrentShape, public SeparableShape {
 public:
  MeshShape(const Context& context, const Options& options)
      : context_(context),
        world_(context.world),
        where_(options.where()),
        name_(options.text("file").value),
        is_shell_(options.has("shell")) {
    if (!is_shell_ && options.has("layers"))
      throw InputError(options.where("layers"), "only a shell has layers; add 'shell', or remove this");
    if (world_.dimensions == 3 && options.has("section"))
      throw InputError(options.where("section"), "only a 2-D scene takes a section of a mesh; remove this");
    if (is_shell_) {
      const double spacing = Lattice(world_, where_).spacing;
      thickness_ = spacing * (options.has("layers")
                                  ? options.real("layers")
                                  : std::ceil(context.support.value_or(3 * spacing) / spacing - 1e-6));
    }
    load(options);
    Surface& used = world_.dimensions == 2 ? outline_ : surface_;
    const Topology topology = drop_repeats(used, world_.axes());
    tree_.emplace(used);
    if (topology.open_edges.empty()) interior_.emplace(used, topology, *tree_);
    if (is_shell_) {
      choose_side(options, used, topology);
    } else if (!interior_) {
      refuse_hole(used, topology, options);
    }
  }

  double estimated_count() const override {
    const double spacing = Lattice(world_, where_).spacing;
    const Surface& used = world_.dimensions == 2 ? outline_ : surface_;
    double volume = is_shell_ ? 0 : interior_->volume();
    for (std::size_t k = 0; is_shell_ && k < used.triangles.size(); ++k)
      volume += thickness_ * length(area_of(corners_of(used, k)));
    if (world_.dimensions == 2) volume /= size()[2];
    const double count = volume / std::pow(spacing, world_.dimensions);
    const double room = static_cast<double>(context_.device.info().memory_bytes * context_.ranks.count()) /
                        (reals_for_particle * static_cast<double>(bytes_of(world_.real)));
    if (!(count <= std::min(room, 0x1p31))) {
      refuse(
          fmt::format("measures {} m, and would hold about {:.3g} particles, more than the device can. If it "
                      "is drawn in millimetres, give 'scale: 0.001'; or else widen the spacing",
                      text_of(size(), " x "), count));
    }
    return count;
  }

  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    const Lattice lattice = Lattice(world_, where_).around(bounds());
    std::vector<Run> runs;
    collect(lattice.first, lattice.last, runs);
    std::ranges::sort(runs);

    const std::size_t begin = start_of_part(runs.size(), ranks.index(), ranks.count());
    const std::size_t end = start_of_part(runs.size(), ranks.index() + 1, ranks.count());
    std::vector<Vector> positions;
    for (const auto& [z, y, first, count] : std::span(runs).subspan(begin, end - begin)) {
      for (std::int64_t k = 0; k < count; ++k) {
        const Vector point = lattice_point({first + static_cast<double>(k), y, z});
        if (!is_beyond_period(point)) positions.push_back(point);
      }
    }
    const std::size_t total = ranks.sum(positions.size());
    if (total == 0 && !world_.filled_box) {
      refuse(
          fmt::format("measures {} m, and holds 0 particles at a spacing of {:g} m; check its 'scale', "
                      "narrow the spacing, or give a thin part a 'shell'",
                      text_of(size(), " x "), lattice.spacing));
    }
    context_.log(LogLevel::info,
                 fmt::format("{}: '{}' reaches from ({}) to ({}), and gives {} particles", where_.text(),
                             name_, text_of(tree_->bounds().min), text_of(tree_->bounds().max), total));
    return positions;
  }

  bool contains(const Vector& point) const override {
    const Vector judged = point + nudge_;
    if (!is_shell_) return interior_->contains(judged);
    if (open_shell_) return open_shell_->contains(judged);
    return tree_->is_within(judged, thickness_) && interior_->contains(judged) == is_inward_;
  }

  Box bounds() const override {
    const Vector margin{thickness_, thickness_, thickness_};
    return {tree_->bounds().min - margin, tree_->bounds().max + margin};
  }

  const Surface* surface() const override { return &surface_; }

  std::vector<std::unique_ptr<Shape>> parts() const override {
    if (is_shell_) refuse("is a shell, which cannot be taken apart; close its parts, and leave 'shell' out");
    return separate_parts(world_, world_.dimensions == 2 ? outline_ : surface_, *interior_, nudge_, where_);
  }

 private:
  /// Lattice points in a row along x, by their indices.
  struct Run {
    double z;
    double y;
    double first;
    std::int64_t count;
    auto operator<=>(const Run&) const = default;
  };

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(where_, fmt::format("'{}' {}", name_, why));
  }
  std::string text_of(const Vector& vector, std::string_view between = ", ") const {
    return fmt::format("{:.7g}", fmt::join(std::span(vector).first(world_.axes()), between));
  }
  Vector size() const { return tree_->bounds().max - tree_->bounds().min; }

  void load(const Options& options) {
    MeshFile file = read_mesh(options.path("file"), options.where("file"));
    surface_ = std::move(file.surface);
    const Box drawn = bounds_of(surface_);
    weld(surface_, weld_share * longest_side(drawn));
    if (surface_.triangles.empty()) refuse("has only faces with no area; export it again");
    place(surface_, options, context_);
    const Box box = bounds_of(surface_);
    const double spacing = world_.spacing.value_or(1e-3 * longest_side(box));
    if (longest_side(box) < spacing) {
      refuse(
          fmt::format("measures {} m, less than the spacing of {:g} m, and would hold 0 or 1 particles; give "
                      "as 'scale' the metres in one of its units",
                      text_of(box.max - box.min, " x "), spacing));
    }
    const double farthest = std::max(std::ranges::max(drawn.max), -std::ranges::min(drawn.min));
    const double rounding = options.real("scale") * std::exp2(std::floor(std::log2(farthest)) - 23);
    if (file.is_single && rounding > spacing / 2 && farthest > 10 * longest_side(drawn)) {
      refuse(
          fmt::format("is read in single precision, which resolves only {:g} m at its coordinates of {:g}; "
                      "export it near zero and use 'translate', or export it as OBJ",
                      rounding, farthest));
    }
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      nudge_[axis] = spacing * nudge_in_spacings[axis + 3 - world_.axes()];
    if (world_.dimensions == 2) take_section(options, box);
  }

  void take_section(const Options& options, const Box& box) {
    const double slack = 10 * weld_share * longest_side(box);
    std::optional<double> height;
    if (box.max[2] - box.min[2] > 4 * slack) {
      // A face in the plane belongs to the body on whichever side that lies.
      const double wanted = options.has("section") ? options.real("section") : 0;
      height = wanted + (wanted + slack < box.max[2] ? slack : -slack);
    }
    outline_ = upright_outline(surface_, height, longest_side(box) / 2);
    weld(outline_, weld_share * longest_side(box));
    if (!outline_.triangles.empty()) return;
    refuse(
        fmt::format("reaches from z = {:g} to {:g}, and has no outline in the plane of this 2-D scene; give "
                    "as 'section' a z that cuts it, or 'rotate' it",
                    box.min[2], box.max[2]));
  }

  void choose_side(const Options& options, const Surface& used, const Topology& topology) {
    const Text& word = options.text("shell");
    is_inward_ = word.value == "inside";
    OpenShell::Side side{.sign = is_inward_ || word.value[0] == '-' ? -1.0 : 1.0};
    if (word.value.size() == 2) side.axis = static_cast<std::size_t>(word.value[1] - 'x');
    if (interior_ && !side.axis) return;
    if (!interior_ && open_shell_.emplace(used, topology, *tree_, side, thickness_).has_side()) return;
    throw InputError(
        word.where,
        side.axis
            ? fmt::format("no side of '{}' faces {}; give another direction, or 'outside' or 'inside'", name_,
                          word.value)
            : fmt::format("'{}' is flat, so it has no {}; give the shell's side as a direction, such as -{}",
                          name_, word.value, axis_names(world_.dimensions).back()));
  }

  [[noreturn]] void refuse_hole(const Surface& used, const Topology& topology, const Options& options) const {
    const auto [from, to] = topology.open_edges[0];
    const bool is_moved =
        options.real("scale") != 1 || options.has("rotate") || options.vector("translate") != Vector{};
    refuse(
        fmt::format("is not closed, so it has no inside: it has {} open {}, one of them at a hole at ({}){}. "
                    "Mend it; or if "
                    "it is a hull, a pipe or a terrain, ask for walls on one side, as with 'shell: outside' "
                    "or 'shell: -{}'",
                    topology.open_edges.size(), world_.dimensions == 2 ? "ends" : "edges",
                    text_of(0.5 * (used.vertices[from] + used.vertices[to])),
                    is_moved ? " in the scene's coordinates" : "", axis_names(world_.dimensions).back()));
  }

  Vector lattice_point(const Vector& index) const {
    Vector point{};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis)
      point[axis] = (index[axis] + 0.5) * *world_.spacing;
    return point;
  }

  /// As with a tank, a shell on a surface that spans a periodic range ends there: it goes on at the other
  /// end.
  bool is_beyond_period(const Vector& point) const {
    for (std::size_t axis = 0; is_shell_ && axis < world_.axes(); ++axis) {
      const double period = world_.period(axis);
      const double place = point[axis] + nudge_[axis] - tree_->bounds().min[axis];
      if (period > 0 && std::abs(size()[axis] - period) < *world_.spacing / 2 &&
          (place < 0 || place >= period))
        return true;
    }
    return false;
  }

  /// Halves a block of the lattice until it lies clear of the surface, so the work grows only with the area.
  void collect(const Vector& first, const Vector& last, std::vector<Run>& runs) const {
    const Vector rows = last - first;
    const Vector span = *world_.spacing * (rows - Vector{1, 1, 1});
    const Vector middle = lattice_point(first) + 0.5 * span;
    if (rows[0] * rows[1] * rows[2] <= 8) {
      for_each_row(first, last, [&](double y, double z) {
        for (std::int64_t k = 0; k < std::llround(rows[0]); ++k) {
          const double x = first[0] + static_cast<double>(k);
          if (contains(lattice_point({x, y, z}))) runs.push_back({z, y, x, 1});
        }
      });
    } else if (tree_->is_within(middle + nudge_, 0.501 * length(span) + thickness_)) {
      const std::size_t axis = longest_axis(rows);
      Vector lower_last = last;
      Vector upper_first = first;
      lower_last[axis] = upper_first[axis] = first[axis] + std::floor(rows[axis] / 2);
      collect(first, lower_last, runs);
      collect(upper_first, last, runs);
    } else if (contains(middle)) {
      for_each_row(first, last,
                   [&](double y, double z) { runs.push_back({z, y, first[0], std::llround(rows[0])}); });
    }
  }

  template <class Visit>
  static void for_each_row(const Vector& first, const Vector& last, const Visit& visit) {
    for (auto z = std::llround(first[2]); z < std::llround(last[2]); ++z) {
      for (auto y = std::llround(first[1]); y < std::llround(last[1]); ++y)
        visit(static_cast<double>(y), static_cast<double>(z));
    }
  }

  const Context& context_;
  const World& world_;
  Location where_;
  std::string name_;
  bool is_shell_;
  bool is_inward_ = false;
  double thickness_ = 0;
  Vector nudge_{};
  Surface surface_;
  /// What stands for the surface in 2-D.
  Surface outline_;
  std::optional<TriangleTree> tree_;
  /// If the surface is closed.
  std::optional<Interior> interior_;
  std::optional<OpenShell> open_shell_;
};

}  // namespace
}  // namespace sphagnum::mesh

void sphagnum::add_mesh(Registry& registry) {
  registry.add(ShapeType{
      "mesh",
      "The inside of a closed surface, or a shell on one side of any surface. In 2-D, the same of its "
      "section.",
      {{.name = "file", .type = ParameterType::path, .doc = "STL, OBJ, PLY, or VTK (.vtk, .vtp, .vtu)."},
       {.name = "scale",
        .doc = "The metres in one of the file's units.",
        .default_value = yaml("1"),
        .positive = true},
       {.name = "rotate",
        .type = ParameterType::map,
        .doc = "Then turns it about the file's zero: by angles about `x`, `y` and `z` in the order written, "
               "or by "
               "an `angle` about an `axis`.",
        .optional = true},
       {.name = "translate",
        .type = ParameterType::vector,
        .doc = "Then moves it.",
        .unit = "m",
        .default_value = yaml("0")},
       {.name = "shell",
        .type = ParameterType::text,
        .doc = "Takes only a layer on this side of the surface, which may then be open.",
        .optional = true,
        .choices = {"outside", "inside", "-x", "+x", "-y", "+y", "-z", "+z"}},
       {.name = "layers",
        .type = ParameterType::integer,
        .doc = "A shell's thickness in spacings. Default: enough to fill the scheme's support, or else 3.",
        .optional = true,
        .min = 1},
       {.name = "section",
        .doc = "In 2-D, the z at which the scaled and turned mesh is cut. Default: 0.",
        .unit = "m",
        .optional = true}},
      construct<mesh::MeshShape>});
}
