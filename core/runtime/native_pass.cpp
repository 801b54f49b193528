#include "native_pass.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sphagnum/internal/solid_mover.hpp>

namespace sphagnum {
namespace {

Groups sources_of(const Block& block) {
  return block.native->neighbor_reads.empty() ? Groups{} : block.term->from;
}

/// A scheme reports the moves of its last updates only once the evaluation is over.
void note_last_moves(const Work& work) {
  for (const Block& block : work.blocks) {
    Field& position = block.group->position();
    if (block.part == Part::trail && block.access.writes.contains(&position)) position.edit();
  }
}

void refresh_halos(HaloSearch& search, const Block& block) {
  std::vector<HaloSearch::Read> reads;
  for (Group* source : sources_of(block)) {
    for (const Text& name : block.native->neighbor_reads) {
      const HaloSearch::Read read{source, &source->field(name.value)};
      if (std::ranges::count(reads, read) == 0) reads.push_back(read);
    }
  }
  if (reads.empty()) return;
  search.send(reads);
  search.receive();
}

}  // namespace

void add_native_blocks(const Context& context, std::vector<Block>& blocks, const Term& term,
                       NativePass::When when) {
  const Part part = when == NativePass::When::start  ? Part::start
                    : when == NativePass::When::step ? Part::step
                                                     : Part::after;
  for (std::size_t k = 0; k < term.native_passes.size(); ++k) {
    if (term.native_passes[k].when != when) continue;
    if (term.native_passes[k].check) term.native_passes[k].check();
    for (Group* group : term.groups) {
      analyse(context, blocks.emplace_back(Block{.term = &term,
                                                 .part = part,
                                                 .pass = term.passes.size() + k,
                                                 .group = group,
                                                 .native = &term.native_passes[k]}));
    }
  }
}

void require_lists(HaloSearch& search, const FusedKernel& kernel) {
  for (const Block* block : kernel.native_blocks) {
    for (Group* source : sources_of(*block))
      search.require({block->group, source, block->radius}, block->term->where);
  }
}

void call_native(const Context& context, HaloSearch& search, const Work& work, const FusedKernel& kernel,
                 double time, double step) {
  const Block& first = *kernel.native_blocks[0];
  NativePass::Call call{.time = time};
  if (first.part == Part::step) {
    if (step == 0) return;
    call = {.time = context.time, .step = step};
  }
  if (!first.native->neighbor_reads.empty()) {
    if (first.part == Part::step) note_last_moves(work);
    search.update();
    if (context.ranks.is_split()) refresh_halos(search, first);
    call.search = &search.search();
    call.radius = first.radius;
  }
  for (const Block* block : kernel.native_blocks) call.groups.push_back(block->group);
  const Device::Timer timer(context.device, first.term->stage);
  first.native->run(call);
}

void warn_of_lost_reactions(const Context& context, const Work& work) {
  for (const Block& block : work.blocks) {
    if (block.native == nullptr || !block.access.writes.contains(block.group->find("acceleration"))) continue;
    for (const Group* source : sources_of(block)) {
      if (block.group->find(reaction_field_name(*source)) == nullptr) continue;
      context.log(LogLevel::warning, fmt::format("{}: '{}' accelerates '{}' in its own code, so the force on "
                                                 "'{}' lacks the reaction; write that part as a term",
                                                 block.term->where.text(), block.term->name,
                                                 block.group->name(), source->name()));
    }
  }
}

std::string describe_native(const FusedKernel& kernel) {
  std::string text;
  for (const Block* block : kernel.native_blocks) {
    std::vector<std::string> sources;
    for (const Group* source : sources_of(*block))
      sources.push_back(fmt::format("{} within {:.4g} m", source->name(), block->radius));
    text += fmt::format("    {}: {}, in its own code{}{}\n", block->group->name(), block->term->name,
                        sources.empty() ? "" : ", over ", fmt::join(sources, " and "));
  }
  return text;
}

}  // namespace sphagnum
