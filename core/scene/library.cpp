#include <dlfcn.h>
#include <fmt/format.h>

#include <sphagnum/plugin.hpp>

#include "extension.hpp"

namespace sphagnum {
namespace {

std::string how_to_build(const std::filesystem::path& library) {
  const std::filesystem::path build = library.parent_path();
  const std::filesystem::path project = build.has_parent_path() ? build.parent_path() : ".";
  if (!std::filesystem::exists(project / "CMakeLists.txt"))
    return "build it first, or mend the path, which counts from this file";
  return fmt::format("build it first:\n  cmake -S {0} -B {1} && cmake --build {1}", project.string(),
                     build.string());
}

}  // namespace

Registry load_library(const std::filesystem::path& path, const Location& named_at) {
  const auto refuse = [&](const std::string& why) {
    throw InputError(named_at, fmt::format("the library '{}' {}", path.string(), why));
  };
  if (!std::filesystem::exists(path)) refuse("does not exist; " + how_to_build(path));
  // It is never closed: an exception of its making, or a copy of one of its factories, may outlive any owner.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    refuse(fmt::format("cannot be loaded: {}; build it again, against Sphagnum {}", dlerror(),
                       SPHAGNUM_VERSION));
  const auto* entry = static_cast<const PluginEntry*>(dlsym(library, "sphagnum_plugin"));
  if (entry == nullptr)
    refuse("is no plugin; give it an entry point with SPHAGNUM_PLUGIN, from <sphagnum/plugin.hpp>");
  if (entry->interface_version != plugin_interface_version) {
    refuse(fmt::format(
        "was built for version {} of the plugin interface, but Sphagnum {} has version {}; build it "
        "again, against this Sphagnum",
        entry->interface_version, SPHAGNUM_VERSION, plugin_interface_version));
  }
  Registry registry;
  try {
    entry->add(registry);
  } catch (const std::exception& error) {
    refuse(fmt::format("could not add its plugins: {}", error.what()));
  }
  return registry;
}

}  // namespace sphagnum
