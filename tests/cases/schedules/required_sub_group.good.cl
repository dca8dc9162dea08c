// The kernel fixes its sub-group size.
// check: --global 16 --local 16 --std CL2.0 --buffer in=16 --buffer out=4 --against reference
// expect: proved
__attribute__((intel_reqd_sub_group_size(4)))
kernel void quads(global const int* in, global int* out) {
  const int sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) out[get_sub_group_id()] = sum;
}

void reference(global const int* in, global int* out) {
  for (int i = 0; i < 4; i++) out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

