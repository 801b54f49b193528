// Reductions and scans. They share a program for each type, as a scan starts with a reduction.
#include <array>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>

#include "embedded/kernels/core/algorithm/reduce.cl.hpp"
#include "embedded/kernels/core/algorithm/scan.cl.hpp"
#include "group.hpp"

namespace sphagnum {
namespace {

GroupKernel reduction_kernel(const Array& values, const std::string& name) {
  const auto range = []<class T>(T) -> Defines {
    if constexpr (std::is_floating_point_v<T>) {
      return {{"HIGHEST", "INFINITY"}, {"LOWEST", "(-INFINITY)"}};
    } else {
      return {{"HIGHEST", "(number)" + std::to_string(std::numeric_limits<T>::max()) + "UL"},
              {"LOWEST", "(number)~HIGHEST"}};
    }
  };
  return {values.device(),
          {embedded::reduce_cl, embedded::scan_cl},
          name,
          visit_scalar(values.scalar(), range),
          values.scalar()};
}

/// One row for each chunk.
Array reduce_chunks(const Array& values, Reduction reduction, const Chunks& chunks) {
  constexpr std::array names{"reduce_sum", "reduce_min", "reduce_max"};
  Array results(values.device(), values.scalar(), chunks.count, values.components());
  reduction_kernel(values, names.at(static_cast<std::size_t>(reduction)))
      .launch(chunks.count * values.components(), {{"size", values.size()},
                                                   {"chunk_size", chunks.size},
                                                   {"components", values.components()},
                                                   {"values", values},
                                                   {"results", results}});
  return results;
}

Array find_extremum(const Array& values, Reduction reduction) {
  if (values.empty()) throw Error("an empty array has no least or greatest value");
  const Chunks chunks(values.device(), values.size());
  const Array extrema = reduce_chunks(values, reduction, chunks);
  Array indices(values.device(), Scalar::uint32, 1, values.components());
  reduction_kernel(values, "find_extremum")
      .launch(values.components(), {{"size", values.size()},
                                    {"chunk_size", chunks.size},
                                    {"chunks", chunks.count},
                                    {"is_min", reduction == Reduction::min},
                                    {"values", values},
                                    {"extrema", extrema},
                                    {"indices", indices}});
  return indices;
}

Array running_sums(const Array& values, bool is_inclusive) {
  Array sums(values.device(), values.scalar(), values.size(), values.components());
  if (values.empty()) return sums;
  const Chunks chunks(values.device(), values.size());
  const Array totals = chunks.count > 1 ? reduce_chunks(values, Reduction::sum, chunks)
                                        : Array(values.device(), values.scalar());
  reduction_kernel(values, "scan")
      .launch(chunks.count * values.components(), {{"size", values.size()},
                                                   {"chunk_size", chunks.size},
                                                   {"components", values.components()},
                                                   {"is_inclusive", is_inclusive},
                                                   {"values", values},
                                                   {"totals", totals},
                                                   {"sums", sums}});
  return sums;
}

}  // namespace

Array reduce(const Array& values, Reduction reduction) {
  Array results = reduce_chunks(values, reduction, Chunks(values.device(), values.size()));
  return results.size() == 1 ? std::move(results) : reduce(results, reduction);
}

Array argmin(const Array& values) { return find_extremum(values, Reduction::min); }
Array argmax(const Array& values) { return find_extremum(values, Reduction::max); }

Array exclusive_scan(const Array& values) { return running_sums(values, false); }
Array inclusive_scan(const Array& values) { return running_sums(values, true); }

}  // namespace sphagnum
