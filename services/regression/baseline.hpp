#pragma once
// A record on disk. docs/testing.md describes the format, which every later release must read.
#include "record.hpp"

namespace sphagnum::regression {

/// Nothing if there is none. A damaged one, or one of a newer format, is an InputError.
std::optional<Record> read_baseline(const std::filesystem::path& folder);
/// Replaces the baseline wholly or not at all, and returns its size in bytes.
std::size_t write_baseline(const std::filesystem::path& folder, const Record& record,
                           const std::string& device);

}  // namespace sphagnum::regression
