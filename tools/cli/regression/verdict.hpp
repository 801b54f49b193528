#pragma once
// The names by which `new` calls the regression test.
#include <sphagnum/services/regression.hpp>

namespace sphagnum::cli::regression {

using Verdict = RegressionVerdict;
inline constexpr auto& test_scene = run_regression_test;

}  // namespace sphagnum::cli::regression
