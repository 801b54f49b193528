// The commands that the Python package carries out.
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "commands.hpp"

namespace sphagnum::cli {
namespace {

/// Its arguments are a folder to search first or "", the remedy, and the user's words. The working directory
/// is not searched, since a script of the user's there could hide a module.
constexpr const char* starter = R"python(
import sys
folder, remedy, *words = sys.argv[1:]
sys.path = [place for place in [folder, *sys.path] if place]
try:
    from sphagnum._commands import main
except ImportError as error:
    sys.exit(f"{remedy}\n({sys.executable}: {error})")
sys.exit(main(words))
)python";

}  // namespace

void hand_to_python(std::span<char*> words) {
  const std::filesystem::path prefix = own_prefix();
  const bool is_checkout = std::filesystem::exists(prefix / "CMakeCache.txt");
  const bool has_environment = is_checkout && std::filesystem::exists(prefix / "environment/installed");
  const char* chosen = std::getenv("SPHAGNUM_PYTHON");
  std::string python = has_environment     ? (prefix / "environment/bin/python").string()
                       : chosen != nullptr ? chosen
                                           : "python3";
  std::string folder = has_environment ? (prefix / "python").string() : "";
  std::string remedy = fmt::format(
      "'{}' needs Sphagnum's Python package with its extra 'view'. {}", words[0],
      is_checkout ? "In this checkout, tools/view installs both."
                  : "Install the wheel, as in: pip install 'sphagnum-VERSION.whl[view]'; or in the sources: "
                    "pip install '.[view]'. If that Python is not the python3 on the PATH, name it in "
                    "SPHAGNUM_PYTHON.");
  std::string option = "-c";
  std::string code = starter;
  std::vector<char*> line{python.data(), option.data(), code.data(), folder.data(), remedy.data()};
  line.insert(line.end(), words.begin(), words.end());
  line.push_back(nullptr);
  execvp(line[0], line.data());
  throw Error(fmt::format("{}\n({}: {})", remedy, python, std::strerror(errno)));
}

}  // namespace sphagnum::cli
