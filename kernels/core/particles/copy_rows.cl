// Copies the rows at `indices` to the rows from `first` on. Macro from the host: SCALAR.
kernel void copy_rows(ulong size, uint width, global const SCALAR* source, global const uint* indices,
                      ulong first, global SCALAR* target) {
  const size_t k = get_global_id(0);
  if (k >= size) return;
  for (uint part = 0; part < width; ++part)
    target[(first + k) * width + part] = source[(size_t)indices[k] * width + part];
}
