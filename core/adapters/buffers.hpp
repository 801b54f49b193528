#pragma once
// How the buffers of open boundaries take part in terms that know nothing of them.
#include <sphagnum/open_boundary.hpp>

#include "runtime/fused_evaluation.hpp"

namespace sphagnum {

struct BufferState {
  Buffer buffer;
  Group& newcomers;
  /// What the fluid's fields hold before `initial`.
  std::map<Field*, std::vector<double>> defaults;
  std::unique_ptr<FusedEvaluation> start;
  /// Of the last evaluation: its time, and the greatest speed that it left.
  std::optional<double> time;
  double speed = 0;
};

bool is_buffer(const Context& context, const Group& group);

/// Lets the buffers of a term's fluids follow them in its `groups` and `from`. A term that acts on buffers
/// already is left as it is.
void join_buffers(const Context& context, Term& term);

/// Gives the buffers their fluids' fields, and joins them to all terms. All fields and terms must be known.
void attach_buffers(Context& context);

/// Drops the blocks of buffers whose results no other particle needs, and those that would set what the
/// boundary prescribes. `updates` are the blocks of the buffers' own updates.
void drop_idle_buffer_blocks(const Context& context, const std::vector<Block>& updates,
                             std::vector<Block>& passes, std::vector<Block>& steps);

}  // namespace sphagnum
