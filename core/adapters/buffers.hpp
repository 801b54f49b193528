#pragma once
// How the buffers of open boundaries take part in terms that know nothing of them.
#include <sphagnum/open_boundary.hpp>

#include "runtime/stretch.hpp"

namespace sphagnum {

struct BufferState {
  Buffer buffer;
  Group& newcomers;
  /// What the fluid's fields hold before `initial`.
  std::map<Field*, std::vector<double>> defaults;
  std::unique_ptr<Stretch> start;
  /// Of the last evaluation: its time, and the greatest speed that it left.
  std::optional<double> time;
  double speed = 0;
};

/// By the name of the buffer.
using BufferStates = std::map<std::string, BufferState>;

bool is_buffer(const BufferStates& buffers, const Group& group);

/// Lets the buffers of a term's fluids follow them in its `groups` and `from`. A term that acts on buffers
/// already is left as it is.
void join_buffers(const BufferStates& buffers, Term& term);

/// Gives the buffers their fluids' fields, and joins them to all terms. All fields and terms must be known.
void attach_buffers(BufferStates& buffers, Model& model);

/// Puts the buffers' own updates before each evaluation. It drops the blocks of buffers whose results no
/// other particle needs, and those that would set what the boundary prescribes.
std::shared_ptr<Transform> buffer_transform(Model& model, BufferStates& buffers);

/// As OpenBoundary::make_newcomers.
Group& make_newcomers_for(Context& context, BufferState& state, std::span<const Vector> positions);

}  // namespace sphagnum
