// Indexes a buffer of unstated size with the contents of another.
// check: --global 4 --local 4
// expect: out-of-bounds

__kernel void gather(__global const int* index, __global const int* in, __global int* out) {
  out[get_global_id(0)] = in[index[get_global_id(0)]];
}
