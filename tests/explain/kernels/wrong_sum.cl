// check: --global 12 --local 12 --against reference
kernel void total(global const int *in, local int *tmp, global int *out) {
  size_t l = get_local_id(0);
  tmp[l] = in[l == 11 ? 3 : l];
  for (size_t s = 8; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < s && l + s < 12) tmp[l] += tmp[l + s];
  }
  if (l == 0) out[0] = tmp[0];
}

void reference(global const int *in, global int *out) {
  out[0] = 0;
  for (int i = 0; i < 12; i++) out[0] += in[i];
}
