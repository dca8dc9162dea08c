// Each cluster of four lanes gets its sum.
// check: --kernel quads --global 16 --local 16 --std CL3.0 --sub-group-size 8 --buffer in=16 --buffer out=16 --against quads_ref
// expect: proved
__kernel void quads(__global const float *in, __global float *out) {
  out[get_global_id(0)] = sub_group_clustered_reduce_add(in[get_global_id(0)], 4);
}
void quads_ref(__global const float *in, __global float *out) {
  for (int i = 0; i < 16; i++) out[i] = in[i & ~3] + in[i & ~3 | 1] + in[i & ~3 | 2] + in[i | 3];
}
