#include "host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char* const TWICE =
    "kernel void twice(global const int* in, global int* out) {\n"
    "  size_t i = get_global_id(0);\n"
    "  out[i] = 2 * in[i];\n"
    "}\n";

void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(EXIT_FAILURE);
}

Host open_host(cl_device_type type) {
  Host host;
  cl_platform_id platform;
  require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS, "finding a platform");
  require(clGetDeviceIDs(platform, type, 1, &host.device, NULL) == CL_SUCCESS, "finding a device");
  host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
  host.queue = clCreateCommandQueue(host.context, host.device, 0, NULL);
  return host;
}

cl_program create_program(Host host, const char* source) {
  return clCreateProgramWithSource(host.context, 1, &source, NULL, NULL);
}

cl_kernel build_kernel(Host host, const char* source, const char* options, const char* name) {
  cl_program program = create_program(host, source);
  require(clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS, "building");
  return clCreateKernel(program, name, NULL);
}

cl_mem make_buffer(Host host, int first, int step) {
  int values[COUNT];
  for (int i = 0; i < COUNT; ++i) values[i] = first + i * step;
  return clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

void launch(Host host, cl_kernel kernel, size_t local, ...) {
  va_list buffers;
  va_start(buffers, local);
  cl_uint index = 0;
  for (cl_mem buffer; (buffer = va_arg(buffers, cl_mem)) != NULL;)
    clSetKernelArg(kernel, index++, sizeof buffer, &buffer);
  va_end(buffers);
  const size_t global = COUNT;
  require(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &global, local ? &local : NULL, 0,
                                 NULL, NULL) == CL_SUCCESS,
          "launching");
}

int read_int(Host host, cl_mem buffer, size_t index) {
  int value = 0;
  clEnqueueReadBuffer(host.queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, 0,
                      NULL, NULL);
  return value;
}

void run_scenario(const Scenario* scenarios, const char* name) {
  while (name != NULL && scenarios->name != NULL && strcmp(scenarios->name, name) != 0) ++scenarios;
  require(name != NULL && scenarios->name != NULL, "naming a scenario");
  scenarios->run();
}

char* read_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  require(file != NULL && fseek(file, 0, SEEK_END) == 0, "opening a file");
  *size = (size_t)ftell(file);
  rewind(file);
  char* contents = calloc(*size + 1, 1);
  require(contents != NULL && fread(contents, 1, *size, file) == *size, "reading a file");
  fclose(file);
  return contents;
}
