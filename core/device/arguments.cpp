// Binds a launch's arguments to a kernel's parameters, by name.
#include "arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/error.hpp>

namespace sphagnum {
namespace {

template <class T>
cl_int set_numbers(cl::Kernel& kernel, cl_uint index, std::size_t width, const Argument::Value& value) {
  std::array<T, 16> numbers{};
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    if (list->size() > width) return CL_INVALID_ARG_SIZE;
    std::ranges::transform(*list, numbers.begin(), [](double number) { return static_cast<T>(number); });
  } else if (const auto* real = std::get_if<double>(&value)) {
    numbers.fill(static_cast<T>(*real));
  } else {
    const auto* whole = std::get_if<std::int64_t>(&value);
    if constexpr (std::is_integral_v<T>) {
      if (whole ? !std::in_range<T>(*whole) : !std::in_range<T>(std::get<std::uint64_t>(value))) {
        return CL_INVALID_ARG_VALUE;
      }
    }
    numbers.fill(whole ? static_cast<T>(*whole) : static_cast<T>(std::get<std::uint64_t>(value)));
  }
  return kernel.setArg(index, width * sizeof(T), numbers.data());
}

/// An array in the slab goes as a null pointer and its place, if the kernel takes it so.
cl_int set_array(cl::Kernel& kernel, const Kernel::Compiled::Slot& slot, const Array* array) {
  Array::Memory* memory = array != nullptr ? &array->memory() : nullptr;
  const bool goes_by_place = slot.has_place && memory != nullptr && memory->slab != nullptr;
  if (slot.has_place) kernel.setArg(slot.index + 1, static_cast<cl_uint>(goes_by_place ? memory->place : 0));
  cl_mem buffer = memory == nullptr || goes_by_place ? nullptr : memory->as_argument()();
  return kernel.setArg(slot.index, sizeof(cl_mem), static_cast<const void*>(&buffer));
}

void bind_argument(const Device& device, Kernel::Compiled& compiled, std::size_t index,
                   const Argument::Value& value) {
  const Kernel::Parameter& parameter = compiled.parameters[index];
  const Kernel::Compiled::Slot& slot = compiled.slots[index];
  const auto refuse = [&](const std::string& given) {
    throw Error(fmt::format("the kernel {} declares '{}' as {}{}, but was given {}", compiled.name,
                            parameter.name, parameter.type, parameter.is_pointer ? "*" : "", given));
  };
  if (const auto* const* pointer = std::get_if<const Array*>(&value)) {
    if (const Array* array = *pointer) {
      if (!parameter.is_pointer || slot.scalar.value_or(array->scalar()) != array->scalar())
        refuse("an array of " + name_of(array->scalar()));
      if (&array->device().state() != &device.state()) refuse("an array on another device");
    }
    return check_status(set_array(compiled.kernel, slot, *pointer), "binding an array");
  }
  if (parameter.is_pointer || !slot.scalar) refuse("a number");
  const auto set = [&](auto zero) {
    return set_numbers<decltype(zero)>(compiled.kernel, slot.index, slot.width, value);
  };
  if (visit_scalar(*slot.scalar, set) != CL_SUCCESS) refuse("a number that does not fit");
}

}  // namespace

void bind_arguments(const Device& device, Kernel::Compiled& compiled, std::span<const Argument> arguments) {
  for (std::size_t k = 0; k < compiled.parameters.size(); ++k) {
    const std::string& name = compiled.parameters[k].name;
    std::size_t& given = compiled.slots[k].last_given;
    if (given >= arguments.size() || arguments[given].name != name)
      given =
          static_cast<std::size_t>(std::ranges::find(arguments, name, &Argument::name) - arguments.begin());
    if (given == arguments.size())
      throw Error(fmt::format("the kernel {} was not given '{}'", compiled.name, name));
    bind_argument(device, compiled, k, arguments[given].value);
  }
  if (arguments.size() == compiled.parameters.size()) return;
  for (const Argument& argument : arguments) {
    if (std::ranges::count(compiled.parameters, argument.name, &Kernel::Parameter::name) == 0) {
      throw Error(fmt::format("the kernel {} has no argument '{}'", compiled.name, argument.name));
    }
  }
  throw Error(fmt::format("the kernel {} was given an argument twice", compiled.name));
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
