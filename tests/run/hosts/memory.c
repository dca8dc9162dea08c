/* memory NAME SOURCE: runs the kernel k on two arguments of the kind that NAME stands for. */
#define CL_TARGET_OPENCL_VERSION 200
#include "host.h"

static Host host;
static cl_kernel kernel;

static cl_mem with_flags(cl_mem_flags flags) {
  return clCreateBuffer(host.context, flags, COUNT * sizeof(int), NULL, NULL);
}

static void read_only_and_write_only(void) {
  launch(host, kernel, 16, with_flags(CL_MEM_READ_ONLY), with_flags(CL_MEM_WRITE_ONLY), NULL);
}

static void one_buffer(void) {
  cl_mem buffer = make_buffer(host, 0, 1);
  launch(host, kernel, 16, buffer, buffer, NULL);
}

static void any_local_size(void) {
  launch(host, kernel, 0, make_buffer(host, 0, 1), make_buffer(host, 0, 0), NULL);
}

/* The image has the first half of the buffer. */
static void image_and_its_buffer(void) {
  cl_mem buffer = clCreateBuffer(host.context, 0, 2 * COUNT * sizeof(int), NULL, NULL);
  const cl_image_format format = {CL_RGBA, CL_SIGNED_INT8};
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = COUNT, .buffer = buffer};
  cl_mem image = clCreateImage(host.context, CL_MEM_READ_ONLY, &format, &shape, NULL, NULL);
  require(image != NULL, "making an image");
  launch(host, kernel, 16, image, buffer, NULL);
}

/* Each points at element 1 of an allocation of COUNT + 1. */
static void inner_pointers(void) {
  for (cl_uint i = 0; i < 2; ++i) {
    int* start = clSVMAlloc(host.context, CL_MEM_READ_WRITE, (COUNT + 1) * sizeof(int), 0);
    require(start != NULL, "allocating");
    clSetKernelArgSVMPointer(kernel, i, start + 1);
  }
  launch(host, kernel, 16, NULL);
}

int main(int argc, char** argv) {
  static const Scenario scenarios[] = {
      {"flags", read_only_and_write_only}, {"one-buffer", one_buffer},
      {"any-local-size", any_local_size},  {"image", image_and_its_buffer},
      {"inner-pointers", inner_pointers},  {NULL, NULL}};
  require(argc == 3, "the usage");
  host = open_host(CL_DEVICE_TYPE_ALL);
  kernel = build_kernel(host, argv[2], "", "k");
  run_scenario(scenarios, argv[1]);
  return clFinish(host.queue);
}
