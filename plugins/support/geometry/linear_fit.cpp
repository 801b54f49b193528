#include <sphagnum/support/linear_fit.hpp>

#include <fmt/format.h>

#include <sphagnum/elementwise.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/gradient.hpp>

#include "embedded/kernels/plugins/support/linear_fit.cl.hpp"

namespace sphagnum {

LinearFit::LinearFit(const Array& points, const Array* places, double radius, const Period& period)
    : points_(points),
      places_(places),
      radius_(radius),
      period_(period),
      lists_(places != nullptr ? neighbor_lists(points, *places, radius, period)
                               : neighbor_lists(points, radius, period)),
      counts_(points.device(), Scalar::int32, lists_.offsets.size() - 1),
      centers_(points.device(), points.scalar(), counts_.size(), points.components()),
      inverses_(points.device(), points.scalar(), counts_.size(), points.components() * points.components()) {
  launch("measure_spread", 1, {{"moments", inverses_}});
  inverses_ = elementwise("pseudo_inverse(moments)", {{"moments", inverses_}});
}

LinearFit::Planes LinearFit::planes(const Array& values) const {
  if (values.scalar() != points_.scalar() || values.size() != points_.size()) {
    throw Error(fmt::format("the values must be {} rows of {} like the points, not {} of {}", points_.size(),
                            name_of(points_.scalar()), values.size(), name_of(values.scalar())));
  }
  const auto rows_of = [&](int width) {
    return Array(values.device(), values.scalar(), counts_.size(), width);
  };
  Planes result{rows_of(values.components()), rows_of(values.components() * points_.components())};
  launch("fit_planes", values.components(),
         {{"inverses", inverses_},
          {"values", values},
          {"heights", result.values},
          {"gradients", result.gradients}});
  return result;
}

void LinearFit::launch(const std::string& kernel, int components, std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(), {{"count", counts_.size()},
                                     {"places", places_ != nullptr ? *places_ : points_},
                                     {"points", points_},
                                     {"offsets", lists_.offsets},
                                     {"indices", lists_.indices},
                                     {"radius", radius_},
                                     {"period", std::vector(period_.begin(), period_.end())},
                                     {"counts", counts_},
                                     {"centers", centers_}});
  const Defines defines{{"real", name_of(points_.scalar())},
                        {"real4", name_of(points_.scalar()) + "4"},
                        {"DIMENSIONS", std::to_string(points_.components())},
                        {"COMPONENTS", std::to_string(components)},
                        {"PERIODIC", period_ == Period{} ? "0" : "1"},
                        {"AT_POINTS", places_ == nullptr ? "1" : "0"}};
  const Kernel fit(points_.device(), {embedded::linear_fit_cl}, kernel, defines);
  fit.launch(counts_.size(), fit.group_size_up_to(64), arguments);
}

Array cloud_gradient(const Array& points, const Array& values, double radius, const Period& period) {
  return LinearFit(points, nullptr, radius, period).planes(values).gradients;
}

}  // namespace sphagnum
