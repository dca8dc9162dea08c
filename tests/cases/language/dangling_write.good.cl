// A helper returns the address of the caller's array, and the caller writes through it.
// check: --kernel k --global 2 --buffer out=2
// expect: proved

int *scratch(int *spare) {
  int cells[2];
  return spare;
}

__kernel void k(__global int *out) {
  int i = get_global_id(0), spare[2];
  int *p = scratch(spare);
  p[i] = i;
  out[i] = p[i];
}
