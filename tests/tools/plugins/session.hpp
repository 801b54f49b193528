#pragma once
#include "support/scenes.hpp"

/// A user's shell in a new folder.
struct Session : TemporaryFolder {
  /// Returns what the line prints.
  std::string expect(int status, const std::string& line) const {
    const Outcome outcome = shell(path(), setup + line);
    CAPTURE(line, outcome.output);
    REQUIRE(outcome.status == status);
    return outcome.output;
  }

  /// Installs Sphagnum, moves the installed tree to `moved`, and uses that copy from now on.
  void install() {
    expect(
        0,
        R"sh(cmake --install "$(dirname "$(command -v sphagnum)")/.." --prefix "$PWD/first" && mv first moved)sh");
    setup = R"(export PATH="$PWD/moved/bin:$PATH"; )";
  }

  /// Checks that CMake has found the installed copy and nothing else.
  void expect_installed_package(const std::string& build) const {
    expect(0, "grep -q '^sphagnum_DIR.*/moved/' " + build + "/CMakeCache.txt");
    expect(0, "test $(grep -c '_DIR:PATH=' " + build + "/CMakeCache.txt) = 1");
  }

  std::string setup;
};
