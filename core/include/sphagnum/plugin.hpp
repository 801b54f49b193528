#pragma once
// What a C++ plugin includes.
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// It rises whenever a change to the public headers would break a library that was built before.
constexpr int plugin_interface_version = 2;

/// What a library exports as `sphagnum_plugin`. The version stays its first member.
struct PluginEntry {
  int interface_version;
  void (*add)(Registry&);
};

/// Compiles the kernel `name`, written as for a kernel plugin, and makes it a native pass of the term. The
/// term must have its groups, fields, parameters and radius already.
void add_kernel(Context& context, Term& term, Source code, const Text& name,
                NativePass::When when = NativePass::When::evaluation);

}  // namespace sphagnum

/// The head of a library's one entry point: `SPHAGNUM_PLUGIN(registry) { registry.add(...); }`
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator.
#define SPHAGNUM_PLUGIN(registry)                                                        \
  static void sphagnum_add_plugins(sphagnum::Registry&);                                 \
  extern "C" [[gnu::visibility("default")]] const sphagnum::PluginEntry sphagnum_plugin{ \
      sphagnum::plugin_interface_version, sphagnum_add_plugins};                         \
  static void sphagnum_add_plugins(sphagnum::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses)
