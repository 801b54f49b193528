// Morton's code of each point's cell: the bits of the cell's coordinates in turn, x lowest.
kernel void z_index(uint count, global const real* points, real4 corner, real cell, global long* codes) {
  const uint k = get_global_id(0);
  if (k >= count) return;
  const real corners[3] = {corner.x, corner.y, corner.z};
  ulong code = 0;
  for (int axis = 0; axis < DIMENSIONS; ++axis) {
    ulong bits = (uint)((points[(size_t)k * DIMENSIONS + axis] - corners[axis]) / cell);
    // Each round moves the upper half of every run of bits away from its lower half.
#if DIMENSIONS == 3
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    bits = (bits | bits << 2) & 0x1249249249249249;
#else
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    bits = (bits | bits << 1) & 0x5555555555555555;
#endif
    code |= bits << axis;
  }
  codes[k] = code;
}
