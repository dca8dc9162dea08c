// A reversal in place.
// check: --kernel k --global 256 --arg n=0..1000000000 --buffer in=n --against ref
// expect: proved
kernel void k(global int* in, int n) {
  for (int i = get_global_id(0); i < n / 2; i += get_global_size(0)) {
    int v = in[i];
    in[i] = in[n - 1 - i];
    in[n - 1 - i] = v;
  }
}
void ref(global int* in, int n) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    int v = in[i];
    in[i] = in[j];
    in[j] = v;
  }
}
