// Swaps within fours, in sub-groups that hold them.
// check: --std CL2.0 --global 8 --local 8 --buffer a=8 --sub-group-size 4
// expect: proved

__kernel void swap(__global int* a) {
  __local int held[8];
  uint l = get_local_id(0);
  held[l] = a[l];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  a[l] = held[l ^ 3];
}
