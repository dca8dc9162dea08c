// Linear filters and small formulas, rearranged.
// check: --kernel blur --global 62,62 --buffer x=4096 --buffer y=4096 --against blur_ref
// check: --kernel diffuse --global 64 --local 64 --buffer x=64 --buffer y=64 --arg rate=0..0.5 --against diffuse_ref
// check: --kernel activate --global 4096 --buffer x=4096 --buffer y=4096 --against activate_ref
// check: --kernel pool --global 1024 --buffer x=4096 --buffer y=1024 --against pool_ref
// check: --kernel attract --global 32 --local 32 --buffer p=32 --buffer f=32 --against attract_ref
// expect: proved

__kernel void blur(__global const float* x, __global float* y) {
  int at = (get_global_id(1) + 1) * 64 + get_global_id(0) + 1;
  float3 rows = 0.25f * vload3(0, x + at - 65) + 0.5f * vload3(0, x + at - 1) + 0.25f * vload3(0, x + at + 63);
  y[at] = dot(rows, (float3)(0.25f, 0.5f, 0.25f));
}
void blur_ref(__global const float* x, __global float* y) {
  for (int r = 1; r < 63; r++)
    for (int c = 1; c < 63; c++) {
      float sum = 0;
      for (int i = -1; i < 2; i++)
        for (int j = -1; j < 2; j++) sum += x[(r + i) * 64 + c + j] * (i ? 1 : 2) * (j ? 1 : 2);
      y[r * 64 + c] = sum / 16;
    }
}

__kernel void diffuse(__global const float* x, __global float* y, float rate) {
  __local float now[64];
  int l = get_local_id(0);
  float v = x[l];
  for (int step = 0; step < 12; step++) {
    now[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = mix(v, (now[(l + 63) % 64] + now[(l + 1) % 64]) / 2, 2 * rate);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  y[l] = v;
}
void diffuse_ref(__global const float* x, __global float* y, float rate) {
  float old[64];
  for (int i = 0; i < 64; i++) y[i] = x[i];
  for (int step = 0; step < 12; step++) {
    for (int i = 0; i < 64; i++) old[i] = y[i];
    for (int i = 0; i < 64; i++) y[i] += rate * (old[(i + 63) & 63] - 2 * old[i] + old[(i + 1) & 63]);
  }
}

__kernel void activate(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)], e = exp(v);
  y[get_global_id(0)] = v * e / (1 + e) + clamp(v, 0.0f, 6.0f);
}
void activate_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4096; i++) y[i] = x[i] / (1 + exp(-x[i])) + (x[i] < 0 ? 0 : x[i] > 6 ? 6 : x[i]);
}

__kernel void pool(__global const float* x, __global float* y, float bias) {
  float4 v = vload4(get_global_id(0), x);
  float2 pair = select(v.lo, v.hi, v.hi > v.lo);
  y[get_global_id(0)] = max(max(pair.x, pair.y) + bias, 0.0f);
}
void pool_ref(__global const float* x, __global float* y, float bias) {
  for (int i = 0; i < 1024; i++) {
    y[i] = 0;
    for (int k = 0; k < 4; k++) y[i] = fmax(y[i], x[4 * i + k] + bias);
  }
}

__kernel void attract(__global const float4* p, __global float4* f) {
  float4 me = p[get_global_id(0)];
  float3 pull = 0;
  for (int j = 31; j >= 0; j--) {
    float3 d = p[j].xyz - me.xyz;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    pull += d * (p[j].w * inverse * inverse * inverse);
  }
  f[get_global_id(0)] = (float4)(pull, 0);
}
void attract_ref(__global const float4* p, __global float4* f) {
  for (int i = 0; i < 32; i++) {
    f[i] = 0;
    for (int j = 0; j < 32; j++) {
      float3 d = p[i].xyz - p[j].xyz;
      float square = d.x * d.x + d.y * d.y + d.z * d.z + 0.01f;
      f[i].xyz -= p[j].w * d / (square * sqrt(square));
    }
  }
}
