// Work-items draw tasks from a counter until none are left.
// check: --kernel twice --global 4 --local 2 --buffer next=1 --buffer a=8 --arg next=0 --against reference
// expect: proved

__kernel void twice(__global int* next, __global int* a) {
  for (int task = atomic_inc(next); task < 8; task = atomic_inc(next)) a[task] *= 2;
}

void reference(__global int* a) {
  for (int i = 0; i < 8; i++) a[i] *= 2;
}
