// Copies an array into a longer one, from the scalar `first` on. Macro from the host: SCALAR.
kernel void join(ulong size, global const SCALAR* part, ulong first, global SCALAR* whole) {
  const size_t k = get_global_id(0);
  if (k < size) whole[first + k] = part[k];
}
