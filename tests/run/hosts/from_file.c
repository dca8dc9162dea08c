/* from_file FILE OPTIONS STEP...
   Runs the file's kernel k(a, b, c) in groups of 16, once for each step, with a[i] = i * step. */
#include <stdlib.h>

#include "host.h"

int main(int argc, char** argv) {
  require(argc > 3, "the usage");
  size_t size;
  Host host = open_host(CL_DEVICE_TYPE_ALL);
  char* source = read_file(argv[1], &size);
  cl_kernel kernel = build_kernel(host, source, argv[2], "k");
  for (int i = 3; i < argc; ++i)
    launch(host, kernel, 16, make_buffer(host, 0, atoi(argv[i])), make_buffer(host, 100, 3),
           make_buffer(host, 0, 0), NULL);
  free(source);
  return clFinish(host.queue);
}
