#pragma once
#include <sphagnum/program_scheme.hpp>

#include "program/scheme_file.hpp"

namespace sphagnum {

/// A scheme file, with the class that runs it.
struct SchemeRecipe {
  SchemeFile file;
  SchemeFactory make;
  /// Reads its second form, if it has one.
  std::function<SchemeFile()> read_variant = {};
};

/// The stage that a scheme file on disk describes. It may extend one of `known`.
StageType load_scheme(const Setting& root, const Registry& known);

}  // namespace sphagnum
