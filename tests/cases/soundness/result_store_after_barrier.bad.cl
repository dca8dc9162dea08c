// A work-item's own last store is not the last, since a barrier lets a neighbour write over it.
// check: --kernel k --global 2*n --local 2 --arg n=1..100000 --buffer out=2*n --against ref
// expect: wrong-result
kernel void k(int n, global int* out) {
  int i = get_global_id(0);
  out[i] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (i == 77777) out[i - 1] += out[i];
}
void ref(int n, global int* out) {
  for (int i = 0; i < 2 * n; i++) out[i] = 1;
}
