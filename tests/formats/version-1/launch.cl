// A launch saved by clprove run.
// check: --kernel pairs --global 64 --local 64 --buffer in=64 --buffer out=64 -cl-std=CL3.0
kernel void pairs(global const int* in, global int* out) {
  local int tile[64];
  size_t i = get_local_id(0);
  tile[i] = in[i];
  out[i] = tile[i] + (i > 0 ? tile[i - 1] : 0);
}
