// A butterfly of shuffles, and one atomic to a sub-group.
// check: --kernel k --std CL2.0 --sub-group-size 32 --global 256 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=1 --against ref
// expect: proved
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void k(global const int* in, int n, global int* out) {
  int s = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) s += in[i];
  for (int d = 16; d > 0; d /= 2) s += sub_group_shuffle_xor(s, d);
  if (get_sub_group_local_id() == 0) atomic_add(out, s);
}
void ref(global const int* in, int n, global int* out) {
  int s = out[0];
  for (int i = 0; i < n; i++) s += in[i];
  out[0] = s;
}
