// Geometric and common functions give indices that their allowed error keeps in range.
// check: --global 4 --buffer table=9 --buffer out=4
// expect: proved

kernel void k(global const int *table, global int *out) {
  int i = get_global_id(0);
  float2 p = (float2)(i + 1, 7);
  out[i] = table[(int)length(p)] ^ table[(int)fast_distance(p, (float2)(1))] ^
           table[(int)(8 * normalize(p).y)] ^ table[(int)cross((float3)(p, 0), (float3)(0, 1, 0)).z] ^
           table[(int)degrees(0.05f * i)] ^ table[(int)(8 * smoothstep(0.0f, 3.0f, (float)i))] ^
           table[(int)mix(0.0f, 8.0f, (out[i] & 7) / 8.0f)];
}
