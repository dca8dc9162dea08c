// A strided tree alone does not keep the first of equal values.
// check: --kernel argmax --global 256 --local 256 --buffer x=256 --buffer out=1 --against argmax_ref
// expect: wrong-result

__kernel void argmax(__global const float* x, __global int* out) {
  __local float best[256];
  __local int place[256];
  int me = get_local_id(0);
  best[me] = x[me];
  place[me] = me;
  for (int gap = 128; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me >= gap) continue;
    float v = best[me + gap];
    int at = place[me + gap];
    if (v > best[me]) {
      best[me] = v;
      place[me] = at;
    }
  }
  if (me == 0) out[0] = place[0];
}
void argmax_ref(__global const float* x, __global int* out) {
  out[0] = 0;
  for (int i = 1; i < 256; i++)
    if (x[i] > x[out[0]]) out[0] = i;
}
