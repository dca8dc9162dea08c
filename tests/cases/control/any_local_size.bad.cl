// Pairs neighbours, which a runtime may put in groups of three.
// check: --global 6 --buffer a=6
// expect: data-race

__kernel void swap(__global int* a) {
  int other = a[get_global_id(0) ^ 1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[get_global_id(0)] = other;
}
