// Takes two locks, always in one order.
// check: --global 2 --local 1 --buffer lock=2 --arg lock=0
// expect: proved

__kernel void move(__global int* lock) {
  int first = 0;
  while (atomic_xchg(&lock[first], 1)) {}
  while (atomic_xchg(&lock[1 - first], 1)) {}
  atomic_xchg(&lock[0], 0);
  atomic_xchg(&lock[1], 0);
}
