#pragma once
// Internal to the library.

namespace sphagnum {

/// A second base for a shape whose `contains` may be called from several threads at once. Any other shape is
/// asked only by the thread that loads the scene.
class ConcurrentShape {};

}  // namespace sphagnum
