// One far step is too long, so the invariant is false.
// check: --global 1 --arg n=1..10000 --buffer a=n*n+1 --buffer b=n
// expect: out-of-bounds

kernel void k(global int* a, global const int* b, int n) {
  int square = 0;
  for (int i = 0; __invariant(i < 0 && b[i + n] == 7), __invariant(square == i * i), i < n; i++) {
    a[square] = i;
    square += 2 * i + 1 + (i == 900) * n * 3;
  }
}
