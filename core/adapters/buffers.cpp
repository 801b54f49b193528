#include "buffers.hpp"

#include <algorithm>

namespace sphagnum {

bool is_buffer(const BufferStates& buffers, const Group& group) {
  return std::ranges::any_of(buffers,
                             [&](const auto& entry) { return &entry.second.buffer.particles == &group; });
}

void join_buffers(const BufferStates& buffers, Term& term) {
  if (std::ranges::any_of(term.groups, [&](const Group* group) { return is_buffer(buffers, *group); }))
    return;
  for (const auto& [name, state] : buffers) {
    for (Groups* groups : {&term.groups, &term.from}) {
      if (std::ranges::count(*groups, &state.buffer.fluid) > 0) groups->push_back(&state.buffer.particles);
    }
  }
}

void attach_buffers(BufferStates& buffers, Model& model) {
  for (auto& [name, state] : buffers) {
    for (const Field* field : state.buffer.fluid.fields()) {
      FieldDeclaration declaration = field->declaration();
      declaration.rate.clear();
      Field& carried = state.buffer.particles.declare(declaration);
      Field& fresh = state.newcomers.declare(declaration);
      if (!field->uniform()) continue;
      carried.fill(*field->uniform());
      state.defaults[&fresh] = *field->uniform();
    }
  }
  for (Term& term : model.terms) join_buffers(buffers, term);
}

}  // namespace sphagnum
