#include <fmt/format.h>

#include <sphagnum/registry.hpp>

namespace sphagnum {
namespace {

template <class Type>
void add_once(std::map<std::string, Type>& types, Type type) {
  const auto [first, is_new] = types.try_emplace(type.name, type);
  if (is_new) return;
  const Location& other = first->second.where;
  throw InputError(type.where, fmt::format("two plugins are named '{}'{}; rename one", type.name,
                                           other.file.empty() ? "" : ": the other is at " + other.text()));
}

}  // namespace

void Registry::add(StageType type) { add_once(stages, std::move(type)); }
void Registry::add(ShapeType type) { add_once(shapes, std::move(type)); }
void Registry::add(MaterialType type) { add_once(materials, std::move(type)); }

}  // namespace sphagnum
