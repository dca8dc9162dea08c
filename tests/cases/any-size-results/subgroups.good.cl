// Sub-group sums, then local memory.
// check: --kernel k --std CL2.0 --sub-group-size 16 --global 256 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=4 --ensure 'total(out, 4) == total(in, n)'
// expect: proved
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int s = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) s += in[i];
  s = sub_group_reduce_add(s);
  if (get_sub_group_local_id() == 0) t[get_sub_group_id()] = s;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    s = 0;
    for (int j = 0; j < get_num_sub_groups(); j++) s += t[j];
    out[get_group_id(0)] = s;
  }
}
int total(global const int* a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
