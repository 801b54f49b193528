#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/group.hpp>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/internal/slices.hpp>

namespace sphagnum {
namespace {

int components_of(FieldType type, int dimensions) {
  if (type == FieldType::vector) return dimensions;
  return type == FieldType::matrix ? dimensions * dimensions : 1;
}

Scalar scalar_for(FieldType type, Scalar real) {
  if (type == FieldType::key) return Scalar::int64;
  return type == FieldType::integer ? Scalar::int32 : real;
}

std::size_t vector_width(const Field& field) {
  if (field.declaration().type != FieldType::vector || field.declaration().count != 1)
    throw Error(fmt::format("the field '{}' is not one vector", field.name()));
  return static_cast<std::size_t>(field.components());
}

template <class Stored>
std::vector<Stored> read_stored(const Array& array) {
  std::vector<Stored> values =
      large_vector<Stored>(array.size() * static_cast<std::size_t>(array.components()));
  array.read_bytes(0, std::as_writable_bytes(std::span(values)));
  return values;
}

/// Sets each scalar of an array's first `rows` to `value_at(row, component)`.
template <class ValueAt>
void write_rows(Array& array, std::size_t rows, const ValueAt& value_at) {
  const auto width = static_cast<std::size_t>(array.components());
  visit_scalar(array.scalar(), [&](auto zero) {
    using Stored = decltype(zero);
    std::vector<Stored> values = large_vector<Stored>(rows * width);
    for_each_index({rows}, [&](std::size_t row) {
      for (std::size_t part = 0; part < width; ++part)
        values[row * width + part] = static_cast<Stored>(value_at(row, part));
    });
    array.write_bytes(0, std::as_bytes(std::span(values)));
  });
}

void expect_all_values(const Field& field, std::size_t particles, std::size_t values) {
  if (values == particles * static_cast<std::size_t>(field.components())) return;
  throw Error(fmt::format("the field '{}' holds {} particles of {} components, but was given {} values",
                          field.name(), particles, field.components(), values));
}

}  // namespace

std::string name_of(FieldType type) {
  constexpr std::array names{"integer", "real", "vector", "matrix", "key"};
  return names.at(static_cast<std::size_t>(type));
}

Field::Field(Group& group, FieldDeclaration declaration)
    : group_(group),
      declaration_(std::move(declaration)),
      scalar_(scalar_for(declaration_.type, group.real())),
      components_(declaration_.count * components_of(declaration_.type, group.dimensions())),
      uniform_(std::vector<double>(static_cast<std::size_t>(components_))) {}

const Array& Field::values() const {
  if (!array_) {
    array_.emplace(group_.device(), scalar_, group_.size(), components_);
    if (std::ranges::count(*uniform_, 0.0) == components_) {
      array_->zero();
    } else {
      write_rows(*array_, group_.size(), [&](std::size_t, std::size_t part) { return (*uniform_)[part]; });
    }
  }
  return *array_;
}

Array& Field::edit() {
  values();
  uniform_.reset();
  ++edits_;
  if (this == &group_.position()) ++group_.mark_.position_edits;
  return *array_;
}

void Field::fill(std::vector<double> row) {
  if (std::ssize(row) != components_) {
    throw Error(fmt::format("the field '{}' has {} components, not {}", name(), components_, row.size()));
  }
  // Rounded as the array would hold it, so that it makes no difference whether there is one.
  for (double& value : row) {
    value = visit_scalar(scalar_,
                         [&](auto zero) { return static_cast<double>(static_cast<decltype(zero)>(value)); });
  }
  uniform_ = std::move(row);
  array_.reset();
  ++edits_;
  if (this == &group_.position()) edit();
}

std::vector<double> Field::read() const {
  if (uniform_) {
    const std::size_t width = uniform_->size();
    std::vector<double> values = large_vector<double>(group_.size() * width);
    for_each_index({group_.size()}, [&](std::size_t row) {
      for (std::size_t part = 0; part < width; ++part) values[row * width + part] = (*uniform_)[part];
    });
    return values;
  }
  if (array_->scalar() == Scalar::float64) return read_stored<double>(*array_);
  return visit_scalar(array_->scalar(), [&](auto zero) {
    const auto stored = read_stored<decltype(zero)>(*array_);
    std::vector<double> values = vector_with_room<double>(stored.size());
    values.assign(stored.begin(), stored.end());
    return values;
  });
}

void Field::write(std::span<const double> values) {
  expect_all_values(*this, group_.size(), values.size());
  if (!array_) array_.emplace(group_.device(), scalar_, group_.size(), components_);
  const auto width = static_cast<std::size_t>(components_);
  write_rows(edit(), group_.size(),
             [&](std::size_t row, std::size_t part) { return values[row * width + part]; });
}

std::vector<std::array<double, 3>> Field::read_vectors() const {
  const HostVectors stored(*this);
  std::vector<Vector> vectors = large_vector<Vector>(group_.size());
  for_each_index({stored.size()}, [&](std::size_t k) { vectors[k] = stored[k]; });
  return vectors;
}

void Field::write_vectors(std::span<const std::array<double, 3>> vectors) {
  expect_all_values(*this, group_.size(), vectors.size() * vector_width(*this));
  if (!array_) array_.emplace(group_.device(), scalar_, group_.size(), components_);
  write_rows(edit(), group_.size(), [&](std::size_t row, std::size_t part) { return vectors[row][part]; });
}

HostVectors::HostVectors(const Field& field) : size_(field.group_.size()), width_(vector_width(field)) {
  if (field.uniform()) {
    doubles_ = *field.uniform();
    return;
  }
  stride_ = width_;
  if (field.scalar() == Scalar::float32) {
    singles_ = read_stored<float>(field.values());
  } else {
    doubles_ = read_stored<double>(field.values());
  }
}

}  // namespace sphagnum
