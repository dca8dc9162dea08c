// The lock of 256 groups shares a buffer with its data, and fences order the section.
// The release reaches only its own group.
// check: --std CL2.0 --kernel k --global 4096 --local 16 --buffer in=256 --arg total=0,0 --against reference
// expect: data-race
__kernel void k(__global const int* in, __global int* total) {
  __local int mine;
  if (get_local_id(0) == 5) mine = in[get_group_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  while (atomic_cmpxchg(&total[1], 0, 1) != 0) {}
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
  *total += mine;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  atomic_xchg(&total[1], 0);
}

void reference(__global const int* in, __global int* total) {
  for (int g = 0; g < 256; g++) *total += in[g];
}
