// No schedule meets the assumption, so a proof would say nothing.
// check: --std CL2.0 --global 2 --local 1 --buffer lock=1 --buffer count=1 --arg lock=0 --arg count=0
// expect: error|unknown
kernel void k(global atomic_int* lock, global int* count) {
  while (atomic_exchange(lock, 1)) {}
  int seen = count[0]++;
  atomic_store(lock, 0);
  __assume(seen == 0);
}
