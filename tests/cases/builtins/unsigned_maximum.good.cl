// The type of the cell decides how atomic_max compares.
// check: --global 2 --buffer top=1 --arg top=1 --ensure "top[0] == 0x80000000"
// expect: proved

kernel void largest(global uint *top) { atomic_max(top, (uint)get_global_id(0) << 31); }
