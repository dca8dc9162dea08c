// Each sub-group packs its positive values to the front of its part.
// check: --global 32 --local 16 --std CL3.0 --sub-group-size 8 --buffer in=32 --buffer out=32 --buffer counts=4
// expect: proved
__kernel void compact(__global const int *in, __global int *out, __global uint *counts) {
  size_t i = get_global_id(0), first = i - get_sub_group_local_id();
  uint4 kept = sub_group_ballot(in[i] > 0);
  if (in[i] > 0) out[first + sub_group_ballot_exclusive_scan(kept)] = in[i];
  if (sub_group_elect()) counts[i / 8] = sub_group_ballot_bit_count(kept);
}
