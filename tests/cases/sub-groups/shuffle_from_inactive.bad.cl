// Two lanes fetch from lanes that are not active.
// check: --kernel pairs --global 8 --local 8 --std CL3.0 --sub-group-size 8 --buffer in=8 --buffer out=8 -D MASK=2 --against pairs_ref
// expect: wrong-result
__kernel void pairs(__global const int *in, __global int *out) {
  uint i = get_global_id(0);
  if (i < 6) out[i] = sub_group_shuffle_xor(in[i], MASK);
}
void pairs_ref(__global const int *in, __global int *out) {
  for (int i = 0; i < 6; i++) out[i] = in[i ^ MASK];
}
