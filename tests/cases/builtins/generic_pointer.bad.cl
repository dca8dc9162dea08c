// Writes through the null that to_global returns.
// check: --std CL2.0 --global 1 --local 1 --buffer out=1
// expect: out-of-bounds

void mark(int *p) {
  *to_global(p) = 1;
}

kernel void mark_both(global int *out) {
  int own = 0;
  mark(&own);
  mark(out);
  __assert(own == 0 && out[0] == 1 && get_fence(out) == CLK_GLOBAL_MEM_FENCE);
}
