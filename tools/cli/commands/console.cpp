#include "console.hpp"

#include <sphagnum/error.hpp>
#include <system_error>

namespace sphagnum::cli {

void write_to(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0) return;
  if (stream != stdout || errno == EPIPE || errno == EIO) return;
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace sphagnum::cli
