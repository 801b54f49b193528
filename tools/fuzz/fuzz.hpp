#pragma once
// Any input must be read, or refused with an InputError that names the file. All else is a finding.
#include <cstdint>
#include <cstdlib>
#include <sphagnum/error.hpp>
#include <sphagnum/source.hpp>

/// Each fuzzer defines it.
void read_input(sphagnum::Source file);

inline void require(bool holds) {
  if (!holds) std::abort();
}

template <class Work>
void unless_refused(const Work& work) try {
  work();
} catch (const sphagnum::InputError& error) {
  require(std::string_view(error.what()).starts_with("input"));
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  unless_refused([&] { read_input({"input", {reinterpret_cast<const char*>(bytes), size}}); });
  return 0;
}
