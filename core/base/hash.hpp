#pragma once
#include <cstdint>
#include <string_view>

namespace sphagnum {

/// FNV-1a, which can go on from the hash of what came before. Checkpoints hold it, so unlike std::hash it
/// must be the same everywhere.
constexpr std::uint64_t hash_of(std::string_view bytes, std::uint64_t hash = 0xCBF29CE484222325) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace sphagnum
