#pragma once
// What the library's own kernels know of a device, so that their launches cost little.
#include <filesystem>
#include <optional>
#include <sphagnum/kernel.hpp>

namespace sphagnum {

/// How work is dealt out to a device. None of these changes a result.
struct LaunchSizes {
  /// On a GPU, the work-items in a group: of a fused kernel with pair loops, of one without, and of a search.
  std::size_t pair_group = 128;
  std::size_t update_group = 128;
  std::size_t search_group = 128;
  /// 1 if the pair loops of a large group read half of their records as images, and else 0.
  std::size_t image_records = 0;
  /// On a CPU, the chunks of a fused kernel for each core, and the rows in a chunk of a search.
  std::size_t core_chunks = 32;
  std::size_t search_rows = 16;
  /// The words that one group gathers or scatters.
  std::size_t gather_words = 2048;
  /// The groups of a sort, for each compute unit.
  std::size_t sort_groups = 4;

  bool operator==(const LaunchSizes&) const = default;
};

/// One of the launch sizes, with the values that it may take.
struct TunableSize {
  const char* name;
  std::size_t LaunchSizes::* member;
  std::vector<std::size_t> candidates;
};

/// Those that the device's form of code uses.
std::vector<TunableSize> tunable_sizes(const Device& device);
LaunchSizes default_launch_sizes(const Device& device);
/// The sizes in use: those of the cache, or else the defaults. A change acts from the next launch on.
LaunchSizes& launch_sizes(const Device& device);
/// A sentence on whether the cache has sizes for this device.
std::string describe_launch_sizes(const Device& device);
/// Writes the sizes in use to the cache for this device and driver, and returns its file.
std::filesystem::path save_launch_sizes(const Device& device);

/// The macros of kernels/core/device/packing.cl. Unless it `packs`, kernels only have their plain form.
Source packing_macros(bool packs = true);
/// Whether an array of so many rows of 16 bytes can be given to a parameter of the type `image1d_buffer_t`.
bool fits_image(const Device& device, std::size_t rows);
inline bool is_nvidia(const DeviceInfo& info) { return info.platform == "NVIDIA CUDA"; }
/// The bytes of arguments that a kernel may have on this device: 1024 or more.
std::size_t argument_room(const Device& device);
/// The kernel gets a null pointer if there is no array.
Argument optional_array(std::string_view name, const Array* array);

/// The argument for a vector of `uint`.
inline std::vector<double> whole_numbers(std::initializer_list<std::size_t> numbers) {
  return {numbers.begin(), numbers.end()};
}
/// For a kernel that serves several things in one launch: the body of a macro that calls `DO` for each slot.
inline std::string each_slot(std::size_t slots) {
  std::string text;
  for (std::size_t slot = 0; slot < slots; ++slot) text += " DO(" + std::to_string(slot) + ")";
  return text;
}

/// The compute units that choices may depend on which change the order of sums. A CPU counts as one, so that
/// the bits are the same for any number of threads.
inline std::size_t nominal_units(const Device& device) {
  return device.info().is_cpu ? 1 : static_cast<std::size_t>(device.info().compute_units);
}

}  // namespace sphagnum
