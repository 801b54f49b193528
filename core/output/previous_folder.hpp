#pragma once
// The subfolder `previous`, where the files of one run go before the next writes in their place.
#include "folder_listing.hpp"

namespace sphagnum {

constexpr const char* previous_folder = "previous";

/// Moves the run that `earlier` lists to `previous`, checkpoints and all, in place of the run that was there.
/// With `copies`, its files also stay where they are. Returns a warning that says so, or nothing if the run
/// has no files left.
std::string keep_as_previous(const std::filesystem::path& folder, const LockedListing& list,
                             const FolderListing& earlier, bool copies);

}  // namespace sphagnum
