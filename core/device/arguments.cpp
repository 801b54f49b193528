// Binds a launch's arguments to a kernel's parameters, by name.
#include "arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <sphagnum/error.hpp>

namespace sphagnum {
namespace {

/// Sets a kernel's arguments one by one, or packs them.
class Binder {
 public:
  Binder(const Device& device, Kernel::Compiled& compiled, bool packs)
      : device_(device), compiled_(compiled), packs_(packs) {}

  void bind(std::size_t index, const Argument::Value& value) {
    const Kernel::Compiled::Slot& slot = compiled_.slots[index];
    if (const auto* const* array = std::get_if<const Array*>(&value)) return bind_array(index, *array);
    if (compiled_.parameters[index].is_pointer || !slot.scalar) refuse(index, "a number");
    visit_scalar(*slot.scalar, [&](auto zero) { bind_numbers<decltype(zero)>(index, value); });
  }

 private:
  [[noreturn]] void refuse(std::size_t index, const std::string& given) const {
    const Kernel::Parameter& parameter = compiled_.parameters[index];
    throw Error(fmt::format("the kernel {} declares '{}' as {}{}, but was given {}", compiled_.name,
                            parameter.name, parameter.type, parameter.is_pointer ? "*" : "", given));
  }

  cl_int set(std::size_t index, std::size_t bytes, const void* value) {
    if (!packs_) return compiled_.kernel.setArg(static_cast<cl_uint>(index), bytes, value);
    const Kernel::Compiled::Slot& slot = compiled_.slots[index];
    if (slot.is_image) return compiled_.packed_kernel.setArg(static_cast<cl_uint>(slot.offset), bytes, value);
    std::memcpy(&compiled_.packed[slot.offset], value, bytes);
    return CL_SUCCESS;
  }

  void bind_array(std::size_t index, const Array* array) {
    const Kernel::Compiled::Slot& slot = compiled_.slots[index];
    if (array != nullptr) {
      const bool fits = slot.is_image ? array->row_bytes() == 16
                                      : compiled_.parameters[index].is_pointer &&
                                            slot.scalar.value_or(array->scalar()) == array->scalar();
      if (!fits) refuse(index, "an array of " + name_of(array->scalar()));
      if (&array->device().state() != &device_.state()) refuse(index, "an array on another device");
    }
    if (packs_ && !slot.is_image) {
      const auto place = static_cast<cl_uint>(array != nullptr ? array->memory().place : 0);
      set(index, sizeof place, &place);
      return;
    }
    cl_mem memory = array == nullptr ? nullptr
                    : slot.is_image  ? array->memory().as_image(device_.state())()
                                     : array->memory().as_argument()();
    check_status(set(index, sizeof(cl_mem), static_cast<const void*>(&memory)), "binding an array");
  }

  template <class T>
  void bind_numbers(std::size_t index, const Argument::Value& value) {
    const std::size_t width = compiled_.slots[index].width;
    std::array<T, 16> numbers{};
    bool fits = true;
    if (const auto* list = std::get_if<std::vector<double>>(&value)) {
      fits = list->size() <= width;
      if (fits)
        std::ranges::transform(*list, numbers.begin(), [](double number) { return static_cast<T>(number); });
    } else if (const auto* real = std::get_if<double>(&value)) {
      numbers.fill(static_cast<T>(*real));
    } else {
      const auto* whole = std::get_if<std::int64_t>(&value);
      if constexpr (std::is_integral_v<T>)
        fits = whole ? std::in_range<T>(*whole) : std::in_range<T>(std::get<std::uint64_t>(value));
      numbers.fill(whole ? static_cast<T>(*whole) : static_cast<T>(std::get<std::uint64_t>(value)));
    }
    if (!fits || set(index, width * sizeof(T), numbers.data()) != CL_SUCCESS)
      refuse(index, "a number that does not fit");
  }

  const Device& device_;
  Kernel::Compiled& compiled_;
  bool packs_;
};

bool is_outside_slab(const Argument& argument) {
  const auto* const* array = std::get_if<const Array*>(&argument.value);
  return array != nullptr && *array != nullptr && (*array)->memory().slab == nullptr;
}

void refuse_surplus(const Kernel::Compiled& compiled, std::span<const Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (std::ranges::count(compiled.parameters, argument.name, &Kernel::Parameter::name) == 0) {
      throw Error(fmt::format("the kernel {} has no argument '{}'", compiled.name, argument.name));
    }
  }
  throw Error(fmt::format("the kernel {} was given an argument twice", compiled.name));
}

}  // namespace

const cl::Kernel& bind_arguments(const Device& device, Kernel::Compiled& compiled,
                                 std::span<const Argument> arguments) {
  const bool packs = compiled.packed_kernel() != nullptr && std::ranges::none_of(arguments, is_outside_slab);
  if (!packs && compiled.kernel() == nullptr) compiled.kernel = compiled.build_plain();
  Binder binder(device, compiled, packs);
  for (std::size_t k = 0; k < compiled.parameters.size(); ++k) {
    const std::string& name = compiled.parameters[k].name;
    std::size_t& given = compiled.slots[k].last_given;
    if (given >= arguments.size() || arguments[given].name != name)
      given =
          static_cast<std::size_t>(std::ranges::find(arguments, name, &Argument::name) - arguments.begin());
    if (given == arguments.size())
      throw Error(fmt::format("the kernel {} was not given '{}'", compiled.name, name));
    binder.bind(k, arguments[given].value);
  }
  if (arguments.size() != compiled.parameters.size()) refuse_surplus(compiled, arguments);
  if (!packs) return compiled.kernel;
  check_status(compiled.packed_kernel.setArg(1, compiled.packed.size(), compiled.packed.data()),
               "binding packed arguments");
  return compiled.packed_kernel;
}

bool fits_image(const Device& device, std::size_t rows) {
  return rows + Array::spare_rows <= device.state().largest_image;
}

Argument optional_array(std::string_view name, const Array* array) {
  Argument argument(name, 0);
  argument.value = array;
  return argument;
}

std::size_t argument_room(const Device& device) {
  // Some drivers promise 32 KB, but their compilers take 4.
  return std::clamp<std::size_t>(device.state().device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>(), 1024, 4096);
}

}  // namespace sphagnum
