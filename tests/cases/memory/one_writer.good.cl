// Of thousands of work-items, only the one that an argument names writes.
// check: --global 4096 --local 64 --buffer in=4096 --buffer out=1
// expect: proved

__kernel void pick(__global const int* in, __global int* out, uint k) {
  if (get_global_id(0) == k) out[0] = in[k];
}
