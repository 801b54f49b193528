// A manifest is a term file that names kernels where that has statements.
#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/limits.hpp>
#include <sphagnum/plugin.hpp>

#include "adapters/term_stage.hpp"
#include "config/settings.hpp"
#include "extension.hpp"

namespace sphagnum {

StageType kernel_stage(const Setting& manifest) {
  const std::map<std::string, NativePass::When> times{{"start", NativePass::When::start},
                                                      {"passes", NativePass::When::evaluation},
                                                      {"step", NativePass::When::step}};
  std::vector<Parameter> keys{{.name = "source", .type = ParameterType::path}};
  for (const auto& time : times)
    keys.push_back({.name = time.first, .type = ParameterType::names, .default_value = yaml("[]")});
  const auto [own, shared] = split_map(manifest, keys);
  const Options options(own, keys, {}, "a kernel manifest");
  for (const char* key :
       {"name", "doc", "parameters", "fields", "groups", "from", "radius", "time_step", "replaces"})
    keys.push_back({.name = key});
  Options::check_keys(manifest, keys, "a kernel manifest");
  const TermFile file(shared);

  std::vector<std::pair<Text, NativePass::When>> kernels;
  for (const auto& [key, when] : times) {
    for (const Text& name : options.names(key)) kernels.emplace_back(name, when);
  }
  if (kernels.empty()) {
    throw InputError(options.where("source"),
                     "nothing says when its kernels run; name them under 'passes', 'start' or 'step'");
  }
  const std::string path = options.path("source").string();
  const std::string code = read_source(path, options.where("source"));
  return stage_of(file, [=](Context& context, Term& term) {
    for (const auto& [name, when] : kernels) add_kernel(context, term, {path, code}, name, when);
  });
}

}  // namespace sphagnum
