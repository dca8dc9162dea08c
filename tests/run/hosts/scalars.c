/* scalars N BODY: launches a kernel N times, with its scalars made from the count t. */
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

int main(int argc, char** argv) {
  require(argc == 3, "the usage");
  char source[1024];
  snprintf(source, sizeof source,
           "kernel void k(global const int* in, global int* out, int t, int left, int square,\n"
           "              float time) {\n  int i = get_global_id(0);\n  %s\n}\n",
           argv[2]);
  Host host = open_host(CL_DEVICE_TYPE_ALL);
  cl_kernel kernel = build_kernel(host, source, "", "k");
  cl_mem in = make_buffer(host, 0, 1);
  cl_mem out = make_buffer(host, 0, 0);
  const int count = atoi(argv[1]);
  for (int t = 0; t < count; ++t) {
    const int left = 4 * (count - t);
    const int square = t * t;
    const float time = (float)t / 8;
    clSetKernelArg(kernel, 2, sizeof t, &t);
    clSetKernelArg(kernel, 3, sizeof left, &left);
    clSetKernelArg(kernel, 4, sizeof square, &square);
    clSetKernelArg(kernel, 5, sizeof time, &time);
    launch(host, kernel, 16, in, out, NULL);
  }
  return clFinish(host.queue);
}
