// Adds under a spin lock, with enough waiting for a loop to be watched across schedules.
// check: --std CL2.0 --kernel add --global 7 --local 1 --buffer lock=1 --buffer total=1 --arg lock=0 --arg total=0 --ensure 'total[0] == 7'
// expect: proved

__kernel void add(__global atomic_int* lock, __global int* total) {
  int vacant = 0;
  while (!atomic_compare_exchange_strong(lock, &vacant, 1)) vacant = 0;
  total[0] += 1;
  atomic_store(lock, 0);
}
