// `rows_left` starts at 0, and ends as the number of rows from the first with a NaN or a value out of range.
kernel void find_outside(uint rows, uint components, global const number* values, number lowest,
                         number highest, global uint* rows_left) {
  const size_t index = get_global_id(0);
  if (index >= (size_t)rows * components) return;
  if (!(values[index] >= lowest && values[index] <= highest))
    atomic_max(rows_left, rows - (uint)(index / components));
}
