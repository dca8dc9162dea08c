// vload_half4 needs only the alignment of one half.
// check: --global 1 --buffer in=8 --buffer out=1
// expect: proved

kernel void widen(global const half *in, global float4 *out) { out[0] = vload_half4(0, in + 1); }
