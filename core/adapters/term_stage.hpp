#pragma once
#include <sphagnum/registry.hpp>

#include "program/term_file.hpp"

namespace sphagnum {

/// The stage that adds a file's term, after `complete` has had its say.
StageType stage_of(const TermFile& file, const std::function<void(Context&, Term&)>& complete = {});

}  // namespace sphagnum
