#include <fmt/format.h>

#include <cstdlib>
#include <sphagnum/error.hpp>
#include <sphagnum/internal/scratch_folder.hpp>

namespace sphagnum {

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "sphagnum-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr)
    throw Error(fmt::format("cannot make '{}': {}", path_, std::generic_category().message(errno)));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace sphagnum
