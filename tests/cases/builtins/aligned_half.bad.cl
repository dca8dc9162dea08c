// vloada_half4 needs the alignment of four halves.
// check: --global 1 --buffer in=8 --buffer out=1
// expect: misaligned

kernel void widen(global const half *in, global float4 *out) { out[0] = vloada_half4(0, in + 1); }
