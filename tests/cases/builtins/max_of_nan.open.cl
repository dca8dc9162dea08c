// Unlike fmax, max is undefined for NaN.
// check: --global 1 --buffer out=4
// expect: unknown

kernel void mark(global int *out, float at) { out[(int)min(max(at, 0.0f), 3.0f)] = 1; }
