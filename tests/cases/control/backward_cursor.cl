// The cursor moves away from its end, so the loop runs for 2^31 trips after its first bad read.
// check: --global 1 --local 1 --buffer starts=2 --arg starts=0..1 --buffer values=1 --buffer out=1
// expect: out-of-bounds
kernel void row(global const int* starts, global const float* values, global float* out) {
  float sum = 0;
  for (int k = starts[0]; k < starts[1]; k--) sum += values[k];
  *out = sum;
}
