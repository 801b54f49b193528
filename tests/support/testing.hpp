#pragma once
// Catch2 2.13 and 3 under one set of names, and the device that tests share.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;
inline auto says(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }
#else
#include <catch2/catch.hpp>
inline auto says(const std::string& text) { return Catch::Matchers::Contains(text); }
#endif

#include <sphagnum/device.hpp>

/// The device named by SPHAGNUM_TEST_DEVICE, or else the default one. It is shared so that each program is
/// compiled once.
const sphagnum::Device& test_device(sphagnum::CodeForm form = sphagnum::CodeForm::automatic);

/// Repeats the rest of a test with the code that a GPU gets and with the code that a CPU gets.
#define BOTH_FORMS() GENERATE(sphagnum::CodeForm::scalar, sphagnum::CodeForm::vector)
