/* What the test applications share. They are plain OpenCL programs that know nothing of clprove. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

enum { COUNT = 64 };

typedef struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} Host;

/* Ends the program unless the condition holds. */
void require(int condition, const char* what);

Host open_host(cl_device_type type);
cl_program create_program(Host host, const char* source);
cl_kernel build_kernel(Host host, const char* source, const char* options, const char* name);
/* COUNT ints: first, first + step, and so on. */
cl_mem make_buffer(Host host, int first, int step);
/* Passes the buffers in order, up to a NULL, over COUNT work-items. A local size of 0 is none. */
void launch(Host host, cl_kernel kernel, size_t local, ...);
int read_int(Host host, cl_mem buffer, size_t index);
typedef struct {
  const char* name;
  void (*run)(void);
} Scenario;

/* Runs the one of this name. The list ends with one that has none. */
void run_scenario(const Scenario* scenarios, const char* name);
/* The contents, followed by a zero byte. */
char* read_file(const char* path, size_t* size);

/* kernel void twice(global const int* in, global int* out) */
extern const char* const TWICE;
