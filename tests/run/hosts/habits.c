/* habits NAME [FILE]: one of the less plain ways in which programs use OpenCL. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host.h"

static Host host;
static const char* path;

static void launch_twice(cl_kernel kernel) {
  cl_mem out = make_buffer(host, 0, 0);
  launch(host, kernel, 16, make_buffer(host, 0, 1), out, NULL);
  require(read_int(host, out, 21) == 42, "the result");
}

static void crashes(void) {
  launch_twice(build_kernel(host, TWICE, NULL, "twice"));
  raise(SIGKILL);
}

static void ignores_build_failure(void) {
  clBuildProgram(create_program(host, "kernel void k() { missing = 1; }"), 0, NULL, "", NULL, NULL);
}

static void saves_binary(void) {
  cl_program program = create_program(host, TWICE);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  unsigned char* binary = malloc(size);
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
  FILE* file = fopen(path, "wb");
  require(file != NULL && fwrite(binary, 1, size, file) == size && fclose(file) == 0, "saving");
  free(binary);
}

static int launch_binary(void) {
  size_t size = 0;
  const unsigned char* binary = (unsigned char*)read_file(path, &size);
  cl_program program =
      clCreateProgramWithBinary(host.context, 1, &host.device, &size, &binary, NULL, NULL);
  free((void*)binary);
  if (program == NULL) return 0;
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  launch_twice(clCreateKernel(program, "twice", NULL));
  return 1;
}

static void loads_binary(void) { require(launch_binary(), "loading"); }

static void caches(void) {
  if (access(path, R_OK) == 0 && launch_binary()) return;
  saves_binary();
  loads_binary();
}

static void links(void) {
  const char* header_name = "scale.h";
  cl_program header = create_program(host, "int scale(int x);\n");
  cl_program parts[] = {
      create_program(host, "#include \"scale.h\"\nint scale(int x) { return N * x; }\n"),
      create_program(host,
                     "#include \"scale.h\"\n"
                     "kernel void twice(global const int* in, global int* out) {\n"
                     "  out[get_global_id(0) * N] = scale(in[get_global_id(0)]);\n"
                     "}\n")};
  clCompileProgram(parts[0], 0, NULL, "-D N=2", 1, &header, &header_name, NULL, NULL);
  clCompileProgram(parts[1], 0, NULL, "-D N=1", 1, &header, &header_name, NULL, NULL);
  cl_program program = clLinkProgram(host.context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
  launch_twice(clCreateKernel(program, "twice", NULL));
}

/* The same kernel on one buffer twice, on parts that are apart, and on parts that overlap. */
static void aliases(void) {
  cl_kernel kernel = build_kernel(host, TWICE, NULL, "twice");
  const size_t bytes = COUNT * sizeof(int);
  cl_mem whole = clCreateBuffer(host.context, CL_MEM_HOST_NO_ACCESS, 2 * bytes, NULL, NULL);
  cl_mem parts[3];
  for (size_t i = 0; i < 3; ++i) {
    const cl_buffer_region region = {i * bytes / 2, bytes};
    parts[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  }
  launch(host, kernel, 16, parts[0], parts[0], NULL);
  launch(host, kernel, 16, parts[0], parts[2], NULL);
  launch(host, kernel, 16, parts[0], parts[1], NULL);
}

static void* launch_in_thread(void* program) {
  launch_twice(clCreateKernel(program, "twice", NULL));
  return NULL;
}

static void threads(void) {
  cl_program program = create_program(host, TWICE);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  launch_in_thread(program);
  pthread_t running[4];
  for (int i = 0; i < 4; ++i) pthread_create(&running[i], NULL, launch_in_thread, program);
  for (int i = 0; i < 4; ++i) pthread_join(running[i], NULL);
}

/* Waiting for the launch while it is enqueued would never end. */
static void gates(void) {
  cl_kernel kernel = build_kernel(host, TWICE, NULL, "twice");
  cl_event gate = clCreateUserEvent(host.context, NULL);
  clEnqueueBarrierWithWaitList(host.queue, 1, &gate, NULL);
  launch(host, kernel, 16, make_buffer(host, 0, 1), make_buffer(host, 0, 0), NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
}

/* One program with other options on each of two devices. Those of the first make it race. */
static void builds_for_each(void) {
  cl_platform_id platform;
  cl_device_id devices[2];
  cl_uint count = 0;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count);
  require(count >= 2, "finding two devices");
  host.context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
  host.queue = clCreateCommandQueue(host.context, devices[0], 0, NULL);
  cl_program program = create_program(
      host, "kernel void k(global int* out) { out[get_global_id(0) / N] = get_global_id(0); }");
  clBuildProgram(program, 1, &devices[0], "-D N=2", NULL, NULL);
  clBuildProgram(program, 1, &devices[1], "-D N=1", NULL, NULL);
  launch(host, clCreateKernel(program, "k", NULL), 16, make_buffer(host, 0, 0), NULL);
}

int main(int argc, char** argv) {
  static const Scenario habits[] = {{"crashes", crashes},
                                    {"ignores-build-failure", ignores_build_failure},
                                    {"saves-binary", saves_binary},
                                    {"loads-binary", loads_binary},
                                    {"caches", caches},
                                    {"links", links},
                                    {"aliases", aliases},
                                    {"threads", threads},
                                    {"gates", gates},
                                    {"builds-for-each", builds_for_each},
                                    {NULL, NULL}};
  require(argc > 1, "the usage");
  path = argv[2];
  host = open_host(CL_DEVICE_TYPE_ALL);
  run_scenario(habits, argv[1]);
  return clFinish(host.queue);
}
