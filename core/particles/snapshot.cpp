#include <fmt/format.h>

#include <sphagnum/error.hpp>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/state.hpp>

namespace sphagnum {

bool State::has(const std::string& name) const {
  const std::string inside = prefix_ + name + "/";
  const auto first = source_->values.lower_bound(inside);
  return source_->values.contains(prefix_ + name) ||
         (first != source_->values.end() && first->first.starts_with(inside));
}

std::vector<std::string> State::names() const {
  std::vector<std::string> found;
  for (auto at = source_->values.lower_bound(prefix_);
       at != source_->values.end() && at->first.starts_with(prefix_); ++at) {
    std::string name = at->first.substr(prefix_.size(), at->first.find('/', prefix_.size()) - prefix_.size());
    if (found.empty() || found.back() != name) found.push_back(std::move(name));
  }
  return found;
}

void State::keep(const std::string& name, std::string& text) const {
  std::vector<std::uint8_t> bytes(text.begin(), text.end());
  keep(name, bytes);
  text.assign(bytes.begin(), bytes.end());
}

void State::keep(const std::string& name, Array& array) const {
  if (is_restoring()) {
    const std::span<const std::byte> bytes = get(name, array.scalar(), array.components());
    array.resize(bytes.size() / array.row_bytes());
    array.write_bytes(0, bytes);
    return;
  }
  put(name, array.scalar(), array.components(), {});
  std::vector<std::byte>& bytes = target_->values[prefix_ + name].bytes;
  bytes = large_vector<std::byte>(array.size() * array.row_bytes());
  array.read_bytes(0, bytes);
}

void State::put(const std::string& name, Scalar scalar, int components,
                std::span<const std::byte> bytes) const {
  if (target_->values.try_emplace(prefix_ + name, scalar, components, std::vector(bytes.begin(), bytes.end()))
          .second)
    return;
  throw Error(fmt::format("two values are kept under the name '{}{}'", prefix_, name));
}

std::span<const std::byte> State::get(const std::string& name, Scalar scalar, int components) const {
  const auto found = source_->values.find(prefix_ + name);
  if (found == source_->values.end())
    throw Error(fmt::format("the saved state has no '{}{}'", prefix_, name));
  const Snapshot::Value& value = found->second;
  if (value.scalar == scalar && value.components == components) return value.bytes;
  throw Error(fmt::format("the saved '{}' has rows of {} {}, but this run needs {} {}", found->first,
                          value.components, name_of(value.scalar), components, name_of(scalar)));
}

}  // namespace sphagnum
