// A pointer to an array is used after the block that declares it.
// check: --kernel k --global 2 --buffer out=2
// expect: uninitialized-read

__kernel void k(__global int *out) {
  int i = get_global_id(0);
  int *p;
  {
    int pair[2] = {i, 1};
    p = pair;
  }
  out[i] = p[i];
}
