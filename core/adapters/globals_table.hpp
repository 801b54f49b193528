#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// The output stage that writes the globals of another stage to a table; null if that has none.
std::unique_ptr<Stage> make_globals_table(Context& context, const std::string& stage_key,
                                          const Options& options);

}  // namespace sphagnum
