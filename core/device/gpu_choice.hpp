#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace sphagnum {

/// What a driver says of one of its GPUs.
struct Gpu {
  /// In `Device::list`.
  std::size_t index = 0;
  /// The index of its platform's first device. This tells platforms apart, since two may have one name.
  std::size_t platform_index = 0;
  std::string platform;
  /// The maker's PCI number.
  std::uint32_t vendor = 0;
  /// Whether it shares the host's memory.
  bool is_integrated = false;
  /// Where the card sits on the PCI bus; empty if the driver does not tell.
  std::string address;
};

/// The indices of the GPUs worth using, the default first. A card that several drivers offer counts once,
/// under its maker's driver. Integrated GPUs count only where there is no discrete one.
std::vector<std::size_t> preferred_gpus(std::vector<Gpu> gpus);

/// Those of this machine.
std::vector<std::size_t> preferred_gpus();

}  // namespace sphagnum
