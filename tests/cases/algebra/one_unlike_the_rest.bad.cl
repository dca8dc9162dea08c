// Algebra proves no median here, and the one wrong cell must not pass as a copy of its neighbours.
// check: --kernel median --global 64 --buffer in=66 --buffer out=64 --against median_ref
// expect: wrong-result

__kernel void median(__global const int* in, __global int* out) {
  int i = get_global_id(0);
  int a = in[i], b = in[i + 1], c = in[i + 2];
  out[i] = max(min(a, b), min(max(i == 40 ? c : a, b), c));
}

void median_ref(__global const int* in, __global int* out) {
  for (int i = 0; i < 64; i++) {
    int a = in[i], b = in[i + 1], c = in[i + 2];
    out[i] = a < b ? (b < c ? b : max(a, c)) : (a < c ? a : max(b, c));
  }
}
