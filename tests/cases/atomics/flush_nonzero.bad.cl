// Local counts are flushed only if they are above 1.
// check: --global 256 --local 64 --buffer in=256 --buffer bins=16 --against reference
// expect: wrong-result
kernel void count(global const uchar* in, global int* bins) {
  local int mine[16];
  const int l = get_local_id(0);
  if (l < 16) mine[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&mine[in[get_global_id(0)] / 16]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < 16 && mine[l] > 1) atomic_add(&bins[l], mine[l]);
}

void reference(global const uchar* in, global int* bins) {
  for (int i = 0; i < 256; i++) bins[in[i] / 16]++;
}
