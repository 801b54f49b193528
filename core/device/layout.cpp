#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/error.hpp>
#include <sphagnum/layout.hpp>

namespace sphagnum {
namespace {

/// An array's row counts its components in an `int`.
constexpr std::size_t most_struct_bytes = std::size_t{1} << 30U;

void expect_identifier(const std::string& name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  if (name.empty() || name.find_first_not_of(allowed) != std::string::npos || name[0] <= '9') {
    throw Error(fmt::format(
        "'{}' cannot name a struct or a member: use letters, digits and _, and no digit first", name));
  }
}

std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace

Layout::Layout(Scalar scalar) : name_(name_of(scalar)), bytes_(bytes_of(scalar)), alignment_(bytes_) {}

Layout::Layout(Layout element, std::size_t length) : Layout(std::move(element)) {
  if (length == 0 || length > most_struct_bytes / bytes_) {
    throw Error(fmt::format("an array of {} in a layout needs from 1 to {} elements, not {}", name_,
                            most_struct_bytes / bytes_, length));
  }
  extents_ = fmt::format("[{}]{}", length, extents_);
  bytes_ *= length;
  offsets_.clear();
}

Layout::Layout(std::string name, const std::vector<Member>& members) : name_(std::move(name)) {
  expect_identifier(name_);
  if (members.empty()) throw Error(fmt::format("the struct {} needs at least one member", name_));
  const auto add_struct = [&](const std::pair<std::string, std::string>& added) {
    const auto known =
        std::ranges::find(structs_, added.first, [](const auto& entry) { return entry.first; });
    if (known == structs_.end()) {
      structs_.push_back(added);
    } else if (*known != added) {
      throw Error(fmt::format("{} holds two different structs named {}", name_, added.first));
    }
  };
  std::string body;
  for (const auto& [member, layout] : members) {
    expect_identifier(member);
    const std::size_t offset = aligned(bytes_, layout.alignment_);
    if (!offsets_.emplace(member, offset).second) {
      throw Error(fmt::format("the struct {} has two members named {}", name_, member));
    }
    bytes_ = offset + layout.bytes_;
    alignment_ = std::max(alignment_, layout.alignment_);
    std::ranges::for_each(layout.structs_, add_struct);
    body += fmt::format("  {} {}{};\n", layout.name_, member, layout.extents_);
  }
  bytes_ = aligned(bytes_, alignment_);
  add_struct({name_, fmt::format("typedef struct {{\n{}}} {};\n", body, name_)});
}

Layout Layout::vector(Scalar scalar, std::size_t lanes) {
  if (lanes != 2 && lanes != 4 && lanes != 8 && lanes != 16)
    throw Error(fmt::format("a vector in a layout needs 2, 4, 8 or 16 lanes, not {}", lanes));
  Layout layout(scalar);
  layout.name_ += std::to_string(lanes);
  layout.bytes_ *= lanes;
  layout.alignment_ = layout.bytes_;
  return layout;
}

std::size_t Layout::offset_of(std::string_view member) const {
  if (const auto found = offsets_.find(member); found != offsets_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(offsets_.size());
  for (const auto& entry : offsets_) names.push_back(entry.first);
  throw Error(fmt::format("{}{} has no member '{}'; {}", name_, extents_, member, suggestion(member, names)));
}

std::string Layout::declaration() const {
  std::string text;
  for (const auto& [name, definition] : structs_) {
    // The guard depends on the members, so that two different structs of one name clash when compiled.
    text += fmt::format("#ifndef {0}_{1:x}\n#define {0}_{1:x}\n{2}#endif\n", name,
                        std::hash<std::string>{}(definition), definition);
  }
  return text;
}

void expect_struct_rows(const Array& array, std::size_t bytes) {
  if (array.row_bytes() != bytes) {
    throw Error(fmt::format("rows of {} bytes do not hold structs of {}", array.row_bytes(), bytes));
  }
}

}  // namespace sphagnum
