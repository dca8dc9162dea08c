// The active lanes name one source for a broadcast.
// check: --global 8 --local 8 --std CL3.0 --sub-group-size 4 --buffer in=8 --buffer out=8
// expect: proved
__kernel void spread(__global const uint *in, __global uint *out) {
  uint i = get_global_id(0);
  if (i % 4 != 0) out[i] = sub_group_non_uniform_broadcast(in[i], in[i / 4] % 3 + 1);
}
