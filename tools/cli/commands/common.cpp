#include <fmt/format.h>

#include <sphagnum/built_in.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace sphagnum::cli {

std::filesystem::path own_prefix() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
}

Registry all_plugins() {
  Registry registry = built_in_plugins();
  add_vtk_plugins(registry);
  return registry;
}

SimulationOptions options_of(const Request& request, const Ranks& ranks) {
  if (std::error_code unknown; std::filesystem::is_regular_file(request.output_folder, unknown))
    throw InputError({"--out " + request.output_folder},
                     "this is a file; name a folder, or a new one to make");
  SimulationOptions options{
      .device = ranks.device(request.device, request.form), .ranks = ranks, .log = request.log};
  for (const std::string& setting : request.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError({"--set " + setting}, "write it as NAME=VALUE, such as dp=0.01");
    options.parameters[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return options;
}

int devices() {
  const DeviceInfo chosen = Device().info();
  const std::vector<DeviceInfo> all = Device::list();
  const auto usual = std::ranges::find_if(all, [&](const DeviceInfo& device) {
    return device.name == chosen.name && device.platform == chosen.platform;
  });
  for (std::size_t k = 0; k < all.size(); ++k) {
    const DeviceInfo& device = all[k];
    say("{}: {}{}\n   {}, {} compute units, {:.1f} GB, {} double precision; {} {}\n", k, device.name,
        &device == &*usual ? " (the default)" : "",
        device.is_gpu   ? "gpu"
        : device.is_cpu ? "cpu"
                        : "accelerator",
        device.compute_units, static_cast<double>(device.memory_bytes) / 1e9,
        device.has_double ? "with" : "no", device.platform, device.driver);
  }
  return 0;
}

}  // namespace sphagnum::cli
