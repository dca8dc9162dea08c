// check: --global 16 --local 8
kernel void total(global const int *in, local int *tmp, global int *out) {
  size_t l = get_local_id(0);
  tmp[l] = in[get_global_id(0)];
  for (size_t s = get_local_size(0) / 2; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l >= s) return;
    tmp[l] += tmp[l + s];
  }
  out[get_group_id(0)] = tmp[0];
}
