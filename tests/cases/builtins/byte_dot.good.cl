// Dot products of bytes, packed and not, against their definition.
// check: --kernel dots --global 2 --local 2 --std CL3.0 --buffer a=2 --buffer b=2 --buffer out=6 --against dots_ref
// expect: proved
__kernel void dots(__global const uint *a, __global const uint *b, __global int *out) {
  size_t i = get_global_id(0);
  out[3 * i] = dot_4x8packed_us_int(a[i], b[i]);
  out[3 * i + 1] = dot_acc_sat(as_char4(a[i]), as_char4(b[i]), out[3 * i + 1]);
  out[3 * i + 2] = dot_acc_sat_4x8packed_uu_uint(a[i], b[i], out[3 * i + 2]);
}
void dots_ref(__global const uint *a, __global const uint *b, __global int *out) {
  for (int i = 0; i < 2; i++) {
    int4 us = convert_int4(as_uchar4(a[i])) * convert_int4(as_char4(b[i]));
    int4 ss = convert_int4(as_char4(a[i])) * convert_int4(as_char4(b[i]));
    uint4 uu = convert_uint4(as_uchar4(a[i])) * convert_uint4(as_uchar4(b[i]));
    out[3 * i] = us.x + us.y + us.z + us.w;
    out[3 * i + 1] = add_sat(ss.x + ss.y + ss.z + ss.w, out[3 * i + 1]);
    out[3 * i + 2] = add_sat(uu.x + uu.y + uu.z + uu.w, (uint)out[3 * i + 2]);
  }
}
