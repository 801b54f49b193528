#pragma once
#include <cstring>
#include <optional>
#include <sphagnum/array.hpp>

namespace sphagnum {

/// All that a run carries from one step to the next, on the host. A checkpoint is a snapshot in a file.
struct Snapshot {
  /// Rows of `components` scalars.
  struct Value {
    Scalar scalar = Scalar::uint8;
    int components = 1;
    std::vector<std::byte> bytes;
    bool operator==(const Value&) const = default;
  };

  /// By names such as `groups/water/fields/density`.
  std::map<std::string, Value> values;
};

/// One owner's part of a snapshot. The same calls save its values and restore them, so the two cannot drift
/// apart:
///   void keep(const State& state) override { state.keep("count", count_); }
class State {
 public:
  static State saving(Snapshot& snapshot) { return {snapshot, &snapshot, {}}; }
  static State restoring(const Snapshot& snapshot) { return {snapshot, nullptr, {}}; }

  bool is_restoring() const { return target_ == nullptr; }
  State part(const std::string& name) const { return {*source_, target_, prefix_ + name + "/"}; }
  /// Whether the snapshot has a value or a part of that name. Restoring one that it lacks throws.
  bool has(const std::string& name) const;
  /// The names of the values and parts in this one.
  std::vector<std::string> names() const;

  template <class T>
    requires std::is_arithmetic_v<T>
  void keep(const std::string& name, std::vector<T>& values) const {
    if (!is_restoring()) return put(name, scalar_of<T>, 1, std::as_bytes(std::span(values)));
    const std::span<const std::byte> bytes = get(name, scalar_of<T>, 1);
    values.resize(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  void keep(const std::string& name, T& value) const {
    using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
    std::vector<Stored> values{static_cast<Stored>(value)};
    keep(name, values);
    value = static_cast<T>(values.at(0));
  }
  template <class T>
  void keep(const std::string& name, std::optional<T>& value) const {
    if (is_restoring()) value = has(name) ? std::optional(T{}) : std::nullopt;
    if (value) keep(name, *value);
  }
  void keep(const std::string& name, std::string& text) const;
  /// The array takes the size that was saved, and must have its type.
  void keep(const std::string& name, Array& array) const;

 private:
  State(const Snapshot& source, Snapshot* target, std::string prefix)
      : source_(&source), target_(target), prefix_(std::move(prefix)) {}

  void put(const std::string& name, Scalar scalar, int components, std::span<const std::byte> bytes) const;
  std::span<const std::byte> get(const std::string& name, Scalar scalar, int components) const;

  const Snapshot* source_;
  Snapshot* target_;
  std::string prefix_;
};

}  // namespace sphagnum
