// Particles take slots in the cell that they lie in; a full cell spills into the next.
// check: --global 128 --local 32 --buffer cell=128 --arg cell=0..15 --buffer fill=16 --arg fill=0 --buffer slots=65
// expect: data-race
kernel void bin(global const int* cell, global int* fill, global int* slots) {
  const int i = get_global_id(0), slot = atomic_inc(&fill[cell[i]]);
  if (slot <= 4) slots[4 * cell[i] + slot] = i;
}
