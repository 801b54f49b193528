#pragma once
#include <fmt/format.h>

#include <sphagnum/support/wendland.hpp>

namespace sphagnum {

/// Gives the scene its support, and terms `h` and the kernel of that name: `wendland`, or one of Schoenberg's
/// splines, `cubic` and `quintic`.
inline void define_kernel(Context& context, const std::string& name, double smoothing_length) {
  context.support = (name == "quintic" ? 3 : 2) * smoothing_length;
  define_wendland(context, fmt::format("{}", smoothing_length));
  const bool is_flat = context.world.dimensions == 2;
  // Within h the slope has a factor d, which is cancelled by hand so that it holds at d = 0 too.
  const auto define = [&](const char* scale, const char* shape, const char* inner, const char* outer) {
    const std::string q = "(d * (1 / h))";
    const auto of_q = [&](const char* text) { return fmt::format(fmt::runtime(text), fmt::arg("q", q)); };
    context.definitions["kernel"] = fmt::format("{} * ({})", scale, of_q(shape));
    context.definitions["kernel_slope"] =
        fmt::format("{} / h^2 * (d < h ? {} : {} / max({}, 1))", scale, of_q(inner), of_q(outer), q);
  };
  if (name == "cubic") {
    define(is_flat ? "10 / (7 * pi * h^2)" : "1 / (pi * h^3)", "(2 - {q})^3 / 4 - max(1 - {q}, 0)^3",
           "2.25 * {q} - 3", "-0.75 * (2 - {q})^2");
  } else if (name == "quintic") {
    define(is_flat ? "7 / (478 * pi * h^2)" : "1 / (120 * pi * h^3)",
           "(3 - {q})^5 - 6 * max(2 - {q}, 0)^5 + 15 * max(1 - {q}, 0)^5", "(120 - 50 * {q}) * {q}^2 - 120",
           "(30 * max(2 - {q}, 0)^4 - 5 * (3 - {q})^4)");
  }
}

}  // namespace sphagnum
