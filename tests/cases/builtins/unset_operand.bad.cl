// What a built-in makes of an uninitialised value is stored.
// check: --global 4 --local 4 --buffer out=4
// expect: uninitialized-read

kernel void k(global int *out) {
  local int tile[4];
  int l = get_local_id(0);
  if (l < 3) tile[l] = out[l] & 255;
  int scaled = mul24(tile[l], 3);
  float4 weight;
  weight.xyz = 0.5f;
  if (l < 4) out[l] = scaled + (mix((float4)(0), (float4)(2), weight).x > 0);
}
