// Atomics in local memory, and then in global.
// check: --kernel k --global 256 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=1 --against ref
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t;
  if (get_local_id(0) == 0) t = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    if (in[i] > 0) atomic_inc(&t);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(out, t);
}
void ref(global const int* in, int n, global int* out) {
  for (int i = 0; i < n; i++) out[0] += in[i] > 0;
}
