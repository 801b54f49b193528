#pragma once
// Small meshes, and the text of files that hold them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

#include "support/logged_scene.hpp"

using sphagnum::Vector;

/// Faces that each have their own corners, as in an STL file.
using Faces = std::vector<std::vector<Vector>>;

inline Faces operator+(Faces first, const Faces& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The quadrilaterals of `at(u, v)` over the unit square.
inline Faces sheet(int columns, int rows, const std::function<Vector(double, double)>& at) {
  Faces faces;
  const auto node = [&](double column, double row) { return at(column / columns, row / rows); };
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < columns; ++k)
      faces.push_back({node(k, row), node(k + 1, row), node(k + 1, row + 1), node(k, row + 1)});
  }
  return faces;
}

/// Its top comes last. Opposite faces are wound against each other.
inline Faces cuboid(const Vector& min, const Vector& max) {
  Faces faces;
  for (std::size_t face = 0; face < 6; ++face) {
    faces = faces + sheet(1, 1, [&](double u, double v) {
              Vector point{};
              const Vector share{static_cast<double>(face % 2), u, v};
              for (std::size_t k = 0; k < 3; ++k) {
                const std::size_t axis = (face / 2 + k) % 3;
                point.at(axis) = std::lerp(min.at(axis), max.at(axis), share.at(k));
              }
              return point;
            });
  }
  return faces;
}

inline Faces ball(double radius) {
  return sheet(64, 32, [&](double u, double v) {
    const double ring = radius * std::sin(std::numbers::pi * v);
    return Vector{ring * std::cos(2 * std::numbers::pi * u), ring * std::sin(2 * std::numbers::pi * u),
                  radius * std::cos(std::numbers::pi * v)};
  });
}

/// Along x from zero, with open ends.
inline Faces tube(double radius, double length) {
  return sheet(96, 2, [&](double u, double v) {
    return Vector{length * v, radius * std::cos(2 * std::numbers::pi * u),
                  radius * std::sin(2 * std::numbers::pi * u)};
  });
}

/// Winds every `stride`-th face the other way.
inline Faces rewound(Faces faces, std::size_t stride) {
  for (std::size_t k = 0; k < faces.size(); k += stride) std::ranges::reverse(faces[k]);
  return faces;
}

inline std::string as_obj(const Faces& faces) {
  std::string text;
  for (const auto& face : faces) {
    for (const Vector& corner : face) text += fmt::format("v {}\n", fmt::join(corner, " "));
    text += "f";
    for (std::size_t k = face.size(); k > 0; --k) text += fmt::format(" -{}", k);
    text += "\n";
  }
  return text;
}

/// A scene with one group, `part`, that is filled from one mesh.
struct MeshScene : LoggedScene {
  /// In the scene's coordinates and the order of their ids.
  std::vector<Vector> fill_file(const std::string& file, const std::string& bytes,
                                const std::string& keys = "") {
    folder.write(file, bytes);
    const sphagnum::Simulation simulation = load(fmt::format(
        "{}\ngroups:\n  part: {{kind: points, fill: [mesh: {{file: {}, {}}}]}}", head, file, keys));
    std::vector<Vector> points = simulation.group("part").position().read_vectors();
    for (Vector& point : points) {
      for (std::size_t axis = 0; axis < 3; ++axis) point.at(axis) += simulation.world().origin.at(axis);
    }
    return points;
  }
  std::vector<Vector> fill(const Faces& faces, const std::string& keys = "") {
    return fill_file("part.obj", as_obj(faces), keys);
  }

  std::string head = "dimensions: 3\nspacing: 0.1\nprecision: double";
};
