#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/kernel.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

inline Defines kernel_defines(const World& world) {
  return {{"real", name_of(world.real)},
          {"real4", name_of(world.real) + "4"},
          {"DIMENSIONS", std::to_string(world.dimensions)}};
}

/// As a kernel's argument.
inline std::vector<double> listed(const Vector& vector) { return {vector.begin(), vector.end()}; }

/// The arguments of a kernel that has a work-item for each particle of a group.
struct FieldArguments {
  /// Of an argument, and of the field that it gets.
  using Names = std::vector<std::pair<std::string_view, std::string_view>>;

  void read(const Names& names) {
    for (const auto& [argument, field] : names) list.emplace_back(argument, group.field(field).values());
  }
  void write(const Names& names) {
    for (const auto& [argument, field] : names) list.emplace_back(argument, group.field(field).edit());
  }
  void launch(const Kernel& kernel) {
    list.emplace_back("count", group.size());
    kernel.launch(group.size(), kernel.group_size_up_to(128), list);
  }

  const Group& group;
  std::vector<Argument> list;
};

}  // namespace sphagnum
