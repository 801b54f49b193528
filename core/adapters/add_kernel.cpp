#include <sphagnum/plugin.hpp>
#include <utility>

#include "internals.hpp"
#include "runtime/kernel_pass.hpp"

namespace sphagnum {
namespace {

/// A kernel's loops must also go through the buffers of open boundaries and the halos.
Term widened(Context& context, Term term) {
  const BufferStates& buffers = context.internals().buffers;
  join_buffers(buffers, term);
  for (const auto& entry : buffers) {
    if (has_group(term.groups, &entry.second.buffer.fluid)) term.groups.push_back(&entry.second.newcomers);
  }
  for (Group* source : context.ranks.is_split() ? term.from : Groups{}) {
    Group& halo = *term.from.emplace_back(model_of(context).relation().remote_part(*source));
    for (const Field* field : source->fields()) remote_field(halo, *field);
  }
  return term;
}

}  // namespace

void add_kernel(Context& context, Term& term, Source code, const Text& name, NativePass::When when) {
  term.role.stage_key = context.internals().stage_key;
  const auto source = std::make_shared<const KernelSource>(code);
  const auto compiled =
      std::make_shared<NativePass>(compile_kernel_pass(model_of(context), term, *source, name, when));
  NativePass pass = *compiled;
  // The buffers are known only once all stages are made, so the kernel is then compiled again.
  pass.check = [&context, source, compiled, name, when, original = term, is_widened = false]() mutable {
    if ((!context.internals().buffers.empty() || context.ranks.is_split()) &&
        !std::exchange(is_widened, true))
      *compiled = compile_kernel_pass(model_of(context), widened(context, original), *source, name, when);
    compiled->check();
  };
  pass.reads_halos = true;
  pass.run = [compiled](const NativePass::Call& call) { compiled->run(call); };
  term.native_passes.push_back(std::move(pass));
}

}  // namespace sphagnum
