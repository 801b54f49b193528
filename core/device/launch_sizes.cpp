// The cache of launch sizes: a JSON file for each device, driver and form of code.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sphagnum/error.hpp>

#include "base/hash.hpp"
#include "state.hpp"

namespace sphagnum {
namespace {

std::string identity_of(const Device& device) {
  const DeviceInfo& info = device.info();
  return fmt::format("{}; {} {}; {}", info.name, info.platform, info.driver,
                     device.uses_vectors() ? "vector" : "scalar");
}

/// Empty if the user has no cache folder.
std::filesystem::path cache_file(const Device& device) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  std::filesystem::path folder = variable("XDG_CACHE_HOME");
  if (folder.empty() && !variable("HOME").empty()) folder = variable("HOME") / ".cache";
  if (folder.empty()) return {};
  return folder / "sphagnum" / fmt::format("launch_sizes_{:016x}.json", hash_of(identity_of(device)));
}

/// Nothing, unless the file gives each size one of its candidates.
std::optional<LaunchSizes> cached_sizes(const Device& device) {
  const std::filesystem::path path = cache_file(device);
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) return {};
  const nlohmann::json cache = nlohmann::json::parse(std::ifstream(path), nullptr, false);
  LaunchSizes sizes = default_launch_sizes(device);
  for (const auto& [name, member, candidates] : tunable_sizes(device)) {
    const auto found = cache.find(name);
    if (found == cache.end() || !found->is_number_unsigned()) return {};
    sizes.*member = found->get<std::size_t>();
    if (std::ranges::count(candidates, sizes.*member) == 0) return {};
  }
  return sizes;
}

}  // namespace

std::vector<TunableSize> tunable_sizes(const Device& device) {
  const TunableSize sort_groups{"sort_groups", &LaunchSizes::sort_groups, {1, 2, 4, 8, 16}};
  if (device.uses_vectors()) {
    return {{"core_chunks", &LaunchSizes::core_chunks, {8, 32, 128, 512}},
            {"search_rows", &LaunchSizes::search_rows, {4, 16, 64}},
            {"gather_words", &LaunchSizes::gather_words, {4096, 16384, 65536}},
            sort_groups};
  }
  return {{"pair_group", &LaunchSizes::pair_group, {32, 64, 128, 256}},
          {"image_records", &LaunchSizes::image_records, {0, 1}},
          {"update_group", &LaunchSizes::update_group, {64, 128, 256}},
          {"search_group", &LaunchSizes::search_group, {32, 64, 128, 256}},
          {"gather_words", &LaunchSizes::gather_words, {512, 1024, 2048, 4096, 8192}},
          sort_groups};
}

LaunchSizes default_launch_sizes(const Device& device) {
  // A CPU's chunk must be worth waking a thread for.
  if (device.uses_vectors()) return {.gather_words = 16384};
  return {.image_records = is_nvidia(device.info()) ? 1U : 0U};
}

LaunchSizes& launch_sizes(const Device& device) {
  std::optional<LaunchSizes>& sizes = device.state().launch_sizes;
  if (!sizes) sizes = cached_sizes(device).value_or(default_launch_sizes(device));
  return *sizes;
}

std::string describe_launch_sizes(const Device& device) {
  const std::string path = cache_file(device);
  if (cached_sizes(device)) return fmt::format("Launch sizes are tuned, from {}", path);
  if (std::error_code unknown; std::filesystem::exists(path, unknown))
    return fmt::format("Launch sizes are the defaults, since {} is damaged; --tune writes it again", path);
  return "Launch sizes are the defaults; --tune measures them";
}

std::filesystem::path save_launch_sizes(const Device& device) {
  std::filesystem::path path = cache_file(device);
  if (path.empty()) throw Error("there is no folder for the launch sizes; set XDG_CACHE_HOME or HOME");
  nlohmann::json cache{{"device", identity_of(device)}};
  for (const TunableSize& size : tunable_sizes(device)) cache[size.name] = launch_sizes(device).*size.member;
  std::error_code unknown;
  std::filesystem::create_directories(path.parent_path(), unknown);
  std::ofstream file(path);
  file << cache.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  file.close();
  if (!file) {
    throw Error(fmt::format("cannot write '{}'; set XDG_CACHE_HOME to a folder that you can write to",
                            path.string()));
  }
  return path;
}

}  // namespace sphagnum
