// Sums by sub-group, and adds the parts atomically.
// check: --std CL2.0 --kernel total --global 24 --local 12 --buffer in=24 --buffer out=1 --against reference
// expect: proved

__kernel void total(__global const int* in, __global int* out) {
  int part = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) atomic_add(out, part);
}

void reference(__global const int* in, __global int* out) {
  for (int i = 0; i < 24; i++) out[0] += in[i];
}
