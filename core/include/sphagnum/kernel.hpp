#pragma once
#include <initializer_list>
#include <sphagnum/array.hpp>
#include <sphagnum/source.hpp>
#include <variant>

namespace sphagnum {

/// The macros that make one variant of a templated kernel, such as `{{"real", "float"}, {"LANES", "16"}}`.
using Defines = std::vector<std::pair<std::string, std::string>>;

/// A value for the kernel's argument of the same name. Numbers are converted to the type that the kernel
/// declares; a list of numbers serves a vector type, padded with zeros.
struct Argument {
  using Value = std::variant<const Array*, std::int64_t, std::uint64_t, double, std::vector<double>>;

  Argument(std::string_view argument, const Array& array) : name(argument), value(&array) {}
  Argument(std::string_view argument, std::vector<double> numbers)
      : name(argument), value(std::move(numbers)) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Argument(std::string_view argument, T number) : name(argument) {
    using Whole = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    value = static_cast<std::conditional_t<std::is_floating_point_v<T>, double, Whole>>(number);
  }

  std::string_view name;
  Value value;
};

/// An OpenCL C 1.2 kernel. Its program is compiled once for each distinct text and set of macros, so making a
/// Kernel where it is needed is cheap.
class Kernel {
 public:
  /// One of the kernel's own arguments.
  struct Parameter {
    std::string name;
    /// Without the `*`, such as `float4`.
    std::string type;
    bool is_pointer = false;
    bool is_const = false;
  };

  /// `sources` are joined in order. Throws with the compiler's log, which names their files and lines.
  Kernel(Device device, const std::vector<Source>& sources, const std::string& name,
         const Defines& defines = {}, std::string_view compiler_options = {});

  const std::vector<Parameter>& parameters() const;
  /// Whether the device has the work-items and the local memory for this kernel in such work-groups.
  bool runs_in_groups_of(std::size_t group_size) const;
  /// `wanted`, halved until the device allows this kernel work-groups of that size.
  std::size_t group_size_up_to(std::size_t wanted) const;

  /// Queues `items` work-items, rounded up to whole groups of `group_size`; none is fine. Every argument must
  /// be given, by name. An array must match a pointer to scalars or vectors in its type.
  void launch(std::size_t items, std::size_t group_size, std::span<const Argument> arguments) const;
  void launch(std::size_t items, std::size_t group_size, std::initializer_list<Argument> arguments) const {
    launch(items, group_size, std::span(arguments.begin(), arguments.size()));
  }
  /// The same with the device's usual group size, for kernels whose work-items do not cooperate.
  void launch(std::size_t items, std::initializer_list<Argument> arguments) const;

  struct Compiled;

 private:
  Device device_;
  Compiled* compiled_;
};

}  // namespace sphagnum
