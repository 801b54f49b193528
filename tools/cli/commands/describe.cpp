#include <fmt/format.h>

#include <sphagnum/services/reference.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace sphagnum::cli {
namespace {

/// The built-in plugins, and those of the request's files, which are plugins or scenes that load some.
Registry described_plugins(const Request& request) {
  Registry registry = all_plugins();
  load_plugins_to_describe(request.files, registry, request.log);
  return registry;
}

}  // namespace

int stages(const Request& request) {
  const Registry registry = described_plugins(request);
  say("{}", request.markdown        ? scene_reference_markdown(registry)
            : request.topic.empty() ? scene_reference_overview(registry)
                                    : scene_reference_entry(registry, request.topic));
  return 0;
}

int schema(const Request& request) {
  say("{}", scene_json_schema(described_plugins(request)));
  return 0;
}

int examples() {
  const std::filesystem::path folder = own_prefix() / "share/sphagnum/scenes";
  if (!std::filesystem::is_directory(folder))
    throw Error(fmt::format("the examples are missing from '{}'; install Sphagnum again", folder.string()));
  say("{}\n", std::filesystem::canonical(folder).string());
  return 0;
}

}  // namespace sphagnum::cli
