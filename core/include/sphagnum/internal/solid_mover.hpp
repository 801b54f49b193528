#pragma once
// The name that this header has in release 0.1.
#include <sphagnum/solid_mover.hpp>
