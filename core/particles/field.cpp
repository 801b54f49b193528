#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/group.hpp>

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
      array_->write_converted(read());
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
  if (!uniform_) return array_->read_converted();
  std::vector<double> values(group_.size() * uniform_->size());
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = (*uniform_)[k % uniform_->size()];
  return values;
}

void Field::write(std::span<const double> values) {
  if (values.size() != group_.size() * static_cast<std::size_t>(components_)) {
    throw Error(fmt::format("the field '{}' holds {} particles of {} components, but was given {} values",
                            name(), group_.size(), components_, values.size()));
  }
  if (!array_) array_.emplace(group_.device(), scalar_, group_.size(), components_);
  edit().write_converted(values);
}

std::vector<std::array<double, 3>> Field::read_vectors() const {
  const std::size_t width = vector_width(*this);
  const std::vector<double> values = read();
  std::vector<std::array<double, 3>> vectors(group_.size());
  for (std::size_t k = 0; k < values.size(); ++k) vectors[k / width].at(k % width) = values[k];
  return vectors;
}

void Field::write_vectors(std::span<const std::array<double, 3>> vectors) {
  const std::size_t width = vector_width(*this);
  std::vector<double> values(vectors.size() * width);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = vectors[k / width].at(k % width);
  write(values);
}

}  // namespace sphagnum
