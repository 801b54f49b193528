#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sphagnum/error.hpp>
#include <sphagnum/gradient.hpp>
#include <sphagnum/kernel.hpp>

#include "embedded/kernels/plugins/analysis/gradient/volume_gradient.cl.hpp"

namespace sphagnum {

Array volume_gradient(const Array& values, const std::vector<std::size_t>& nodes,
                      const std::vector<double>& spacing) {
  const std::string real = name_of(values.scalar());
  if (!is_real(values.scalar())) throw Error(fmt::format("a volume must hold float or double, not {}", real));
  if (nodes.size() < 2 || nodes.size() > 3 || spacing.size() != nodes.size()) {
    throw Error(fmt::format("a volume has 2 or 3 counts of nodes and as many spacings, not {} and {}",
                            nodes.size(), spacing.size()));
  }
  if (!std::ranges::all_of(spacing, [](double step) { return step > 0 && std::isfinite(step); }))
    throw Error(fmt::format("a volume's spacings must be above zero, not {}", fmt::join(spacing, ", ")));
  const std::vector<double> counts(nodes.begin(), nodes.end());
  if (std::reduce(counts.begin(), counts.end(), 1.0, std::multiplies()) !=
      static_cast<double>(values.size())) {
    throw Error(fmt::format("a volume of {} nodes needs a row for each, but there are {}",
                            fmt::join(nodes, " by "), values.size()));
  }
  Array gradients(values.device(), values.scalar(), values.size(),
                  values.components() * static_cast<int>(nodes.size()));
  Kernel(values.device(), {embedded::volume_gradient_cl}, "volume_gradient",
         {{"real", real}, {"real4", real + "4"}})
      .launch(values.size(), {{"count", values.size()},
                              {"components", values.components()},
                              {"dimensions", nodes.size()},
                              {"nodes", counts},
                              {"spacing", spacing},
                              {"values", values},
                              {"gradients", gradients}});
  return gradients;
}

}  // namespace sphagnum
