// Lanes that parted at the inner branch need not run together again, so two may be elected.
// check: --global 8 --local 8 --std CL3.0 --sub-group-size 8 --buffer in=8 --buffer out=9
// expect: unknown
__kernel void mark(__global const int *in, __global int *out) {
  uint i = get_global_id(0);
  if (i < 6) {
    if (in[i] > 0) out[i] = 1;
    if (sub_group_elect()) out[8] = i;
  }
}
