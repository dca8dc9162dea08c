// A histogram in local memory, added up across groups.
// check: --kernel k --global 1024 --local 256 --arg n=0..1000000000 --buffer in=n --buffer out=256 --against ref
// expect: proved
kernel void k(global const uchar* in, int n, global uint* out) {
  local uint t[256];
  int l = get_local_id(0);
  t[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&t[in[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[l], t[l]);
}
void ref(global const uchar* in, int n, global uint* out) {
  for (int i = 0; i < n; i++) out[in[i]]++;
}
