// A maximum by comparison keeps a NaN that it starts with.
// check: --kernel k --std CL2.0 --global 2 --local 2 --buffer in=n --buffer a=2 --buffer out=1 --against ref --arg n=1..1000000
// expect: wrong-result
kernel void k(global const float* in, int n, global const float* a, global float* out) {
  int l = get_local_id(0);
  float m = work_group_broadcast(sqrt(a[l]), 1);
  for (int i = 0; i < n; i++)
    if (in[i] > m) m = in[i];
  if (l == 0) *out = m;
}
void ref(global const float* in, int n, global const float* a, global float* out) {
  float m = -INFINITY;
  for (int i = 0; i < n; i++) m = fmax(m, in[i]);
  *out = fmax(sqrt(a[1]), m);
}
