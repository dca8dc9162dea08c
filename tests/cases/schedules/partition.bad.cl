// Small elements fill the output from the front, and large ones from one before the back.
// check: --global 64 --local 16 --buffer in=64 --buffer out=64 --buffer count=2 --arg count=0
// expect: data-race
kernel void split(global const int* in, global int* out, global int* count, int pivot) {
  const int value = in[get_global_id(0)];
  if (value < pivot) {
    out[atomic_inc(&count[0])] = value;
  } else {
    out[62 - atomic_inc(&count[1])] = value;
  }
}
