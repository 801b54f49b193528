#pragma once
// What joints and moorings share: they are fitted to solids, and a scene may have many without names.
#include <sphagnum/context.hpp>

namespace sphagnum {

/// The key `name`, which `claim_table` reads.
Parameter numbered_name_parameter(const std::string& stage);
/// Claims NAME.csv, and returns NAME. By default that is `stage`, and then `stage_2` and so on.
std::string claim_table(Context& context, const Options& options, const std::string& stage);

/// Refuses a group that is not a wall or a single body.
Group& single_solid(const Context& context, const Text& name);

/// Warns if a point of a solid's shapes lies farther from its particles than `share` of its size, and than a
/// few spacings. It is for Stage::review.
void warn_if_far(const Context& context, const Group& solid, const Vector& point, double share,
                 const Location& where, const std::string& remedy = "check its place and its units");

}  // namespace sphagnum
