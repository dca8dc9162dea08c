// A weak exchange acquires the data whether it succeeds or fails.
// check: --std CL2.0 --global 2 --local 1 --buffer data=2 --buffer flag=1 --arg flag=0
// expect: proved

kernel void k(global int *data, global atomic_int *flag) {
  if (get_global_id(0) == 0) {
    data[0] = 1;
    atomic_store(flag, 1);
  } else {
    int seen = 1;
    atomic_compare_exchange_weak_explicit(flag, &seen, 2, memory_order_acquire,
                                          memory_order_acquire);
    if (seen == 1) data[1] = data[0];
  }
}
