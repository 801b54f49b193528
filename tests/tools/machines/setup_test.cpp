#include <fmt/format.h>

#include "tools/run/project.hpp"

TEST_CASE("The scripts install the other packages where apt lacks one") {
  const Project project;
  project.write("dpkg-query", "#!/bin/sh\nexit 1\n");
  project.write("sudo", "#!/bin/sh\nexec \"$@\"\n");
  // As on Debian 13.
  project.write("apt-get", R"(#!/bin/sh
case "$*" in
  *oclgrind*) echo "E: Unable to locate package oclgrind" >&2; exit 100 ;;
  *--simulate*) ;;
  *install*) echo "$*" >> installed ;;
esac
)");
  const std::string printed =
      project.expect(0, fmt::format("chmod +x apt-get dpkg-query sudo && PATH=$PWD:$PATH bash -euc '. "
                                    "\"$0\"; install_missing make oclgrind catch2' '{}'",
                                    project_file("tools/setup.sh").string()));
  CHECK_THAT(printed, says("no oclgrind") && says("skipped"));
  CHECK_THAT(read_file(project / "installed"), says(" make catch2\n"));
}
