// Attention in one pass: each work-item keeps a running maximum, a sum and one output.
// check: --kernel k --global 'n*16' --local 16 --arg n=1..30000 --buffer q=n*16 --buffer key=n*16 --buffer v=n*16 --buffer out=n*16 --against ref
// expect: proved
float score(global const float* q, global const float* key, int i, int j) {
  float s = 0;
  for (int d = 0; d < 16; d++) s += q[i * 16 + d] * key[j * 16 + d];
  return s * 0.25f;
}
kernel void k(global const float* q, global const float* key, global const float* v,
              global float* out, int n) {
  int i = get_group_id(0), d = get_local_id(0);
  float m = -INFINITY, sum = 0, acc = 0;
  for (int j = 0; j < n; j++) {
    float s = score(q, key, i, j), next = fmax(m, s), old = exp(m - next), p = exp(s - next);
    sum = sum * old + p;
    acc = acc * old + p * v[j * 16 + d];
    m = next;
  }
  out[i * 16 + d] = acc / sum;
}
void ref(global const float* q, global const float* key, global const float* v, global float* out,
         int n) {
  for (int i = 0; i < n; i++) {
    float m = -INFINITY, sum = 0;
    for (int j = 0; j < n; j++) m = fmax(m, score(q, key, i, j));
    for (int j = 0; j < n; j++) sum += exp(score(q, key, i, j) - m);
    for (int d = 0; d < 16; d++) {
      float acc = 0;
      for (int j = 0; j < n; j++) acc += exp(score(q, key, i, j) - m) / sum * v[j * 16 + d];
      out[i * 16 + d] = acc;
    }
  }
}
