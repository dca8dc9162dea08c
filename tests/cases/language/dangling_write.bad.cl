// A helper returns the address of its own array, and the caller writes through it.
// check: --kernel k --global 2 --buffer out=2
// expect: uninitialized-read

int *scratch(int *spare) {
  int cells[2];
  return cells;
}

__kernel void k(__global int *out) {
  int i = get_global_id(0), spare[2];
  int *p = scratch(spare);
  p[i] = i;
  out[i] = p[i];
}
