// Built-ins are applied to uninitialised values, and those results are left unused.
// check: --global 4 --local 4 --buffer out=4
// expect: proved

kernel void k(global int *out) {
  local int tile[4];
  int l = get_local_id(0);
  if (l < 3) tile[l] = out[l] & 255;
  int scaled = mul24(tile[l], 3);
  float4 weight;
  weight.xyz = 0.5f;
  if (l < 3) out[l] = scaled + (mix((float4)(0), (float4)(2), weight).x > 0);
}
