// A helper returns a value on every path.
// check: --kernel k --global 4 --buffer p=4
// expect: proved

inline int direction(int v) {
  if (v > 0) return 1;
  if (v < 0) return -1;
  return 0;
}

__kernel void k(__global int *p) { p[get_global_id(0)] = direction(p[get_global_id(0)]); }
