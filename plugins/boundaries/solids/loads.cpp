#include "loads.hpp"

#include <sphagnum/solid_mover.hpp>

namespace sphagnum {
namespace {

/// The particles of one row. It follows from their count alone, since it decides the order of the sums.
std::size_t chunk_of(const LoadSource& source) {
  return std::max<std::size_t>(2048, source.group->size() / 1024 + 1);
}
std::size_t rows_of(const LoadSource& source) {
  return (source.group->size() + chunk_of(source) - 1) / chunk_of(source);
}

}  // namespace

std::vector<LoadSource> reactions_on(const Context& context, const Solid& solid) {
  std::vector<LoadSource> sources;
  for (const Group* group : context.groups) {
    if (const Field* forces = group->find(reaction_field_name(*solid.group)))
      sources.push_back({group, forces, 1});
  }
  const Field* seepage = solid.is_body() ? solid.group->find("seepage_force") : nullptr;
  if (seepage != nullptr) sources.push_back({solid.group, seepage, 1});
  return sources;
}

std::size_t load_rows(const std::vector<LoadSource>& sources) {
  std::size_t rows = 0;
  for (const LoadSource& source : sources) rows += rows_of(source);
  return rows;
}

void queue_loads(const RigidKernels& kernels, const std::vector<LoadSource>& sources, const Array& frames,
                 std::size_t index, const Array& rows, std::size_t first_row) {
  for (const LoadSource& source : sources) {
    kernels.sum_loads.launch(rows_of(source) * kernels.group_size, kernels.group_size,
                             {{"count", source.group->size()},
                              {"chunk", chunk_of(source)},
                              {"forces", source.forces->values()},
                              {"scale", source.scale},
                              {"positions", source.group->position().values()},
                              {"solid", index},
                              {"frames", frames},
                              {"period", kernels.period},
                              {"first_row", first_row},
                              {"rows", rows}});
    first_row += rows_of(source);
  }
}

}  // namespace sphagnum
