#include "host.h"

int main(void) {
  Host host = open_host(CL_DEVICE_TYPE_GPU);
  cl_mem out = make_buffer(host, 0, 0);
  launch(host, build_kernel(host, TWICE, NULL, "twice"), 16, make_buffer(host, 0, 1), out, NULL);
  return read_int(host, out, 21) != 42;
}
