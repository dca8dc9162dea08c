// For some inputs an array keeps a pointer to a variable of an inner block.
// check: --kernel k --global 2 --buffer out=2
// expect: uninitialized-read

__kernel void k(__global int *out) {
  int i = get_global_id(0), kept = 0;
  int *targets[2] = {&kept, &kept};
  if (out[i] > 0) {
    int inner = 0;
    targets[i] = &inner;
    *targets[i] = 1;
  }
  *targets[i] = 2;
  out[i] = kept;
}
