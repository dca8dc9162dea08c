// The sum of the active lanes is stored by lane 0, which need not be active.
// check: --kernel sums --global 16 --local 16 --std CL3.0 --sub-group-size 8 --buffer in=16 --buffer out=2 --against sums_ref
// expect: wrong-result
__kernel void sums(__global const int *in, __global int *out) {
  int v = in[get_global_id(0)];
  if (v > 0) {
    int total = sub_group_non_uniform_reduce_add(v);
    if (get_sub_group_local_id() == 0) out[get_sub_group_id()] = total;
  }
}
void sums_ref(__global const int *in, __global int *out) {
  for (int g = 0; g < 2; g++) {
    int total = 0, any = 0;
    for (int i = 8 * g; i < 8 * g + 8; i++)
      if (in[i] > 0) total += in[i], any = 1;
    if (any) out[g] = total;
  }
}
