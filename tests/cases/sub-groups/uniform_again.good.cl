// The whole sub-group is together again after the first branch, and the loop parts nobody.
// check: --global 16 --local 16 --std CL3.0 --sub-group-size 8 --buffer in=64 --buffer out=18 --arg n=0..16 --arg k=0..3
// expect: proved
__kernel void mark(__global const int *in, __global int *out, uint n, int k) {
  uint i = get_global_id(0);
  if (in[i] > 0) out[i] = 1;
  if (i >= n) return;
  int sum = 0;
  for (int j = 0; j < k; j++) sum += in[16 * j + i];
  sum = sub_group_non_uniform_reduce_add(sum);
  if (sub_group_elect()) out[16 + get_sub_group_id()] = sum;
}
