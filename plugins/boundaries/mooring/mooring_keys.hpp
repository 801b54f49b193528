#pragma once
#include "layout.hpp"

namespace sphagnum::mooring {

std::vector<Parameter> mooring_parameters();

/// One line, or those of a file.
Layout read_layout(const Context& context, const Options& options);
/// Once the groups are filled: gives a layout its water and its bed, and refuses lines that cannot hold.
/// `pose` is the solid's.
void complete_layout(const Context& context, const Options& options, const Pose& pose, Layout& layout);

}  // namespace sphagnum::mooring
