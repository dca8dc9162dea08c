// Each group collects its kept elements with a local counter, and reserves room for them at once.
// The reservation is one short.
// check: --global 256 --local 64 --buffer in=256 --buffer out=256 --buffer count=1 --arg count=0
// expect: data-race
kernel void append(global const int* in, global int* out, global int* count) {
  local int kept, base;
  const int l = get_local_id(0), value = in[get_global_id(0)];
  if (l == 0) kept = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int at = value > 0 ? atomic_inc(&kept) : -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 0 && kept > 0) base = atomic_add(count, kept - 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (at >= 0) out[base + at] = value;
}
