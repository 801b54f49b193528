#pragma once
// The subcommands. Each returns the exit status, or throws.
#include <sphagnum/simulation.hpp>

namespace sphagnum::cli {

struct Request {
  std::string scene;
  /// Each as NAME=VALUE.
  std::vector<std::string> settings;
  std::string device;
  CodeForm form = CodeForm::automatic;
  std::string output_folder;
  std::optional<std::int64_t> steps;
  bool overwrite = false;
  bool quiet = false;
  bool print_code = false;
  Log log;
};

int run(const Request& request);
int check(const Request& request);
int devices();
int bench(const Request& request);

/// All the built-in plugins.
Registry all_plugins();
/// The request's parameters, device and log; no output.
SimulationOptions options_of(const Request& request);

}  // namespace sphagnum::cli
