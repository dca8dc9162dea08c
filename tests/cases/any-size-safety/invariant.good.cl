// Marks the squares, which it keeps by adding odd numbers. One hint would fault if it were run.
// check: --global 1 --arg n=1..40000 --buffer a=n*n+1 --buffer b=n --disable every-group
// expect: proved

kernel void k(global int* a, global const int* b, int n) {
  int square = 0;
  for (int i = 0; __invariant(i < 0 && b[i + n] == 7), __invariant(square == i * i), i < n; i++) {
    a[square] = i;
    square += 2 * i + 1;
  }
}
