#include "buffers.hpp"

#include <algorithm>

#include "internals.hpp"

namespace sphagnum {
namespace {

bool sets_prescribed_field(const Context& context, const Block& block) {
  const auto moves_by = [&](const std::string& rate) {
    return std::ranges::any_of(context.internals().buffers, [&](const auto& entry) {
      return entry.second.buffer.fluid.position().declaration().rate == rate;
    });
  };
  return std::ranges::any_of(block.access.writes, [&](const auto& write) {
    const std::string& name = write.first->name();
    return name == "position" || name == "velocity" || name == "density" || name == "pressure" ||
           moves_by(name);
  });
}

}  // namespace

bool is_buffer(const Context& context, const Group& group) {
  return std::ranges::any_of(context.internals().buffers,
                             [&](const auto& entry) { return &entry.second.buffer.particles == &group; });
}

void join_buffers(const Context& context, Term& term) {
  if (std::ranges::any_of(term.groups, [&](const Group* group) { return is_buffer(context, *group); }))
    return;
  for (const auto& [name, state] : context.internals().buffers) {
    for (Groups* groups : {&term.groups, &term.from}) {
      if (std::ranges::count(*groups, &state.buffer.fluid) > 0) groups->push_back(&state.buffer.particles);
    }
  }
}

void attach_buffers(Context& context) {
  for (auto& [name, state] : context.internals().buffers) {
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
  for (Term& term : context.internals().terms) join_buffers(context, term);
}

void drop_idle_buffer_blocks(const Context& context, const std::vector<Block>& updates,
                             std::vector<Block>& passes, std::vector<Block>& steps) {
  std::set<Field*> needed;
  const auto keep = [&](const Block& block) {
    for (const auto& read : block.access.reads) needed.insert(read.first);
    for (const auto& read : block.access.neighbor_reads) needed.insert(read.first);
  };
  const auto is_idle = [&](const Block& block) {
    const auto is_needed = [&](const auto& write) { return needed.contains(write.first); };
    return is_buffer(context, *block.group) &&
           (sets_prescribed_field(context, block) || std::ranges::none_of(block.access.writes, is_needed));
  };
  std::ranges::for_each(updates, keep);
  std::size_t known = 0;
  do {
    known = needed.size();
    for (const std::vector<Block>* blocks : {&passes, &steps}) {
      for (const Block& block : *blocks) {
        if (!is_idle(block)) keep(block);
      }
    }
  } while (needed.size() > known);
  std::erase_if(passes, is_idle);
  std::erase_if(steps, is_idle);
}

}  // namespace sphagnum
