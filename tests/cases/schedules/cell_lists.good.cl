// Particles take slots in the cell that they lie in, while there is room.
// check: --global 128 --local 32 --buffer cell=128 --arg cell=0..15 --buffer fill=16 --arg fill=0 --buffer slots=65
// expect: proved
kernel void bin(global const int* cell, global int* fill, global int* slots) {
  const int i = get_global_id(0), slot = atomic_inc(&fill[cell[i]]);
  if (slot < 4) slots[4 * cell[i] + slot] = i;
}
