// Over the reals, built-ins equal their formulas.
// check: --kernel light --global 1 --buffer v=2 --buffer out=5 --against light_ref
// expect: proved

kernel void light(global const float4 *v, global float *out) {
  float4 a = v[0], b = v[1];
  out[0] = dot(a, b);
  out[1] = cross(a, b).x;
  out[2] = pown(a.x, 3) + pow(a.y, 2.0f) + mad(a.x, b.x, b.y);
  out[3] = mix(a.x, b.x, 0.25f) + native_exp(a.w);
  out[4] = max(max(-INFINITY, a.x), b.x) * rsqrt(a.z * a.z + 1.0f);
}

void light_ref(global const float4 *v, global float *out) {
  float4 a = v[0], b = v[1];
  out[0] = a.w * b.w + a.z * b.z + a.y * b.y + a.x * b.x;
  out[1] = a.y * b.z - a.z * b.y;
  out[2] = a.x * (a.x * a.x + b.x) + a.y * a.y + b.y;
  out[3] = 0.75f * a.x + 0.25f * b.x + exp(a.w);
  out[4] = (a.x > b.x ? a.x : b.x) / sqrt(a.z * a.z + 1.0f);
}
