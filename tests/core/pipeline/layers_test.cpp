#include "support/scenes.hpp"

TEST_CASE("A folder of the core that includes a later folder's header fails to build") {
  const auto [header, status] = GENERATE(std::pair("base/hash.hpp", 0), std::pair("runtime/plan.hpp", 1),
                                         std::pair("../base/hash.hpp", 1));
  const TemporaryFolder folder;
  folder.write("own.cpp", std::string("#include \"") + header + "\"\n");
  const Outcome outcome =
      shell(folder.path(), "cmake -Dfolder=$PWD -Dforbidden=runtime/ -Dstamp=checked -P " +
                               project_file("cmake/layers.cmake").string());
  CHECK(outcome.status == status);
  CHECK(std::filesystem::exists(folder / "checked") == (status == 0));
}
