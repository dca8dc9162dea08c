// Compares as signed.
// check: --global 2 --buffer top=1 --arg top=1 --ensure "top[0] == 0x80000000"
// expect: wrong-result

kernel void largest(global uint *top) { atomic_max((global int *)top, (int)((uint)get_global_id(0) << 31)); }
