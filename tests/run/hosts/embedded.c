/* A kernel in a string, launched three times alike with no local size. */
#include <stdio.h>

#include "host.h"

int main(void) {
  Host host = open_host(CL_DEVICE_TYPE_ALL);
  cl_kernel kernel = build_kernel(host, TWICE, NULL, "twice");
  cl_mem out = make_buffer(host, 0, 0);
  for (int round = 0; round < 3; ++round)
    launch(host, kernel, 0, make_buffer(host, round, 1), out, NULL);
  printf("%d\n", read_int(host, out, 19));
  return 0;
}
