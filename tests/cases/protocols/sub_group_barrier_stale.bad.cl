// A sub-group's barrier does not make a store visible to another sub-group.
// check: --std CL2.0 --global 2 --local 2 --sub-group-size 1 --buffer f=1 --arg f=0 --buffer out=1 --ensure 'out[0]==1'
// expect: wrong-result
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void k(__global atomic_int* f, __global int* out) {
  if (get_local_id(0) == 0) atomic_store_explicit(f, 1, memory_order_relaxed, memory_scope_device);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 1) out[0] = atomic_load_explicit(f, memory_order_relaxed, memory_scope_device);
}
