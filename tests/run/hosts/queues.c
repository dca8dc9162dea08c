/* queues NAME [right]: commands that share a buffer. They race unless `right` is given. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "host.h"

static const char* const SOURCE =
    "kernel void fill(global int* out) { out[get_global_id(0)] = 7; }\n"
    "kernel void clip(global int* out) { if (out[get_global_id(0)] < 5) out[get_global_id(0)] = 0; "
    "}\n"
    "kernel void count(global int* out) { atomic_inc(out); }\n"
    "kernel void evens(global int* out) { out[2 * get_global_id(0)] = 1; }\n"
    "kernel void odds(global int* out) { out[2 * get_global_id(0) + 1] = 1; }\n";

static Host host;
static cl_command_queue second;
static cl_program program;
static cl_mem buffer;
static int right;
static int values[COUNT];

static cl_event start(cl_command_queue queue, const char* name, size_t first, size_t count,
                      cl_event after) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  cl_event event;
  require(clEnqueueNDRangeKernel(queue, kernel, 1, &first, &count, NULL, after != NULL,
                                 after ? &after : NULL, &event) == CL_SUCCESS,
          "launching");
  clFlush(queue);
  return event;
}

static cl_event fill(cl_command_queue queue) { return start(queue, "fill", 0, COUNT, NULL); }

static void read_from(cl_command_queue queue, size_t first, cl_event after) {
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, first * sizeof(int), (COUNT - first) * sizeof(int),
                      values, after != NULL, after ? &after : NULL, NULL);
}

static void event(void) {
  cl_event filled = fill(host.queue);
  read_from(second, 0, right ? filled : NULL);
}

static void finish(void) {
  fill(host.queue);
  (right ? clFinish : clFlush)(host.queue);
  start(second, "clip", 0, COUNT, NULL);
}

static void polling(void) {
  cl_event filled = fill(host.queue);
  for (cl_int state = CL_QUEUED; right && state != CL_COMPLETE; sched_yield())
    clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  read_from(second, 0, NULL);
}

static atomic_int called;

static void note_call(cl_event event, cl_int state, void* data) {
  (void)event, (void)state, (void)data;
  called = 1;
}

static void callback(void) {
  cl_event filled = fill(host.queue);
  if (right) clSetEventCallback(filled, CL_COMPLETE, note_call, NULL);
  while (right && !called) sched_yield();
  read_from(second, 0, NULL);
}

static void out_of_order(void) {
  second =
      clCreateCommandQueue(host.context, host.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  fill(second);
  (right ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList)(second, 0, NULL, NULL);
  read_from(second, 0, NULL);
}

/* The command that is enqueued first runs last. */
static void user_event(void) {
  cl_event gate = clCreateUserEvent(host.context, NULL);
  start(second, "fill", 0, COUNT, gate);
  cl_event filled = fill(host.queue);
  if (right) clWaitForEvents(1, &filled);
  clSetUserEventStatus(gate, CL_COMPLETE);
}

static void halves(void) {
  start(host.queue, "fill", 0, COUNT / 2 + !right, NULL);
  read_from(second, COUNT / 2, NULL);
}

/* Which cells these write depends on the contents. */
static void clipped_halves(void) {
  start(host.queue, "clip", 0, COUNT / 2, NULL);
  start(second, "clip", right ? COUNT / 2 : 0, COUNT / 2, NULL);
}

static void interleaved(void) {
  start(host.queue, "evens", 0, COUNT / 2, NULL);
  start(second, right ? "odds" : "evens", 0, COUNT / 2, NULL);
}

static void atomics(void) {
  start(host.queue, "count", 0, COUNT, NULL);
  start(second, right ? "count" : "fill", 0, COUNT, NULL);
}

static void group_atomics(void) {
  cl_kernel add = build_kernel(
      host,
      "kernel void add(global atomic_int* out) {\n"
      "  atomic_fetch_add_explicit(out, 1, memory_order_relaxed, SCOPE); }\n",
      right ? "-cl-std=CL3.0 -DSCOPE=memory_scope_device"
            : "-cl-std=CL3.0 -DSCOPE=memory_scope_work_group",
      "add");
  const size_t one = 1;
  clSetKernelArg(add, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(host.queue, add, 1, NULL, &one, &one, 0, NULL, NULL);
  clEnqueueNDRangeKernel(second, add, 1, NULL, &one, &one, 0, NULL, NULL);
}

static void shared_input(void) {
  cl_kernel twice = build_kernel(host, TWICE, NULL, "twice");
  cl_mem out = make_buffer(host, 0, 0);
  launch(host, twice, 0, buffer, out, NULL);
  const Host other = {host.device, host.context, second};
  launch(other, twice, 0, right ? buffer : out, make_buffer(host, 0, 0), NULL);
}

/* The left and the right of a matrix of 8 x 8. */
static void rectangles(void) {
  fill(host.queue);
  clFinish(host.queue);
  const size_t row = 8 * sizeof(int);
  const size_t zero[] = {0, 0, 0};
  const size_t middle[] = {row / 2 - !right, 0, 0};
  const size_t size[] = {row / 2, 8, 1};
  clEnqueueWriteBufferRect(host.queue, buffer, CL_FALSE, zero, zero, size, row, 0, row, 0, values,
                           0, NULL, NULL);
  clEnqueueWriteBufferRect(second, buffer, CL_FALSE, middle, zero, size, row, 0, row, 0, values, 0,
                           NULL, NULL);
}

/* A launch paints the left half of an image, while its right half is read. */
static void image_halves(void) {
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
  cl_mem image = clCreateImage(host.context, CL_MEM_WRITE_ONLY, &format, &shape, NULL, NULL);
  cl_kernel paint =
      build_kernel(host,
                   "kernel void paint(write_only image2d_t to) {\n"
                   "  write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), (float4)(1));\n"
                   "}\n",
                   "", "paint");
  clSetKernelArg(paint, 0, sizeof image, &image);
  const size_t half[] = {4, 8, 1};
  const size_t middle[] = {4 - !right, 0, 0};
  clEnqueueNDRangeKernel(host.queue, paint, 2, NULL, half, NULL, 0, NULL, NULL);
  clEnqueueReadImage(second, image, CL_TRUE, middle, half, 0, 0, values, 0, NULL, NULL);
}

static void shared_stays_mapped(void) {
  void* shared = clSVMAlloc(host.context, CL_MEM_READ_WRITE, sizeof values, 0);
  clEnqueueSVMMap(host.queue, CL_TRUE, CL_MAP_WRITE, shared, sizeof values, 0, NULL, NULL);
  if (right) clEnqueueSVMUnmap(host.queue, shared, 0, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "fill", NULL);
  clSetKernelArgSVMPointer(kernel, 0, shared);
  launch(host, kernel, 0, NULL);
}

/* Two buffers are joined through an array of the host's. */
static void staging(void) {
  fill(host.queue);
  clEnqueueReadBuffer(host.queue, buffer, right, 0, sizeof values, values, 0, NULL, NULL);
  clEnqueueWriteBuffer(second, make_buffer(host, 0, 0), CL_TRUE, 0, sizeof values, values, 0, NULL,
                       NULL);
}

static void* map(cl_command_queue queue, cl_bool blocks, cl_event after) {
  return clEnqueueMapBuffer(queue, buffer, blocks, CL_MAP_READ, 0, sizeof values, after != NULL,
                            after ? &after : NULL, NULL, NULL);
}

static void maps(void) {
  cl_event filled = fill(host.queue);
  clEnqueueUnmapMemObject(second, buffer, map(second, CL_TRUE, right ? filled : NULL), 0, NULL,
                          NULL);
}

static void stays_mapped(void) {
  void* mapped = map(host.queue, CL_TRUE, NULL);
  if (right) clEnqueueUnmapMemObject(host.queue, buffer, mapped, 0, NULL, NULL);
  fill(host.queue);
}

static void hasty_map(void) {
  fill(host.queue);
  clEnqueueUnmapMemObject(host.queue, buffer, map(host.queue, right, NULL), 0, NULL, NULL);
}

static void hasty_read(void) {
  fill(host.queue);
  clEnqueueReadBuffer(host.queue, buffer, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
  if (right) return;
  /* A driver may crash if the program ends while it works. */
  for (volatile int* last = &values[COUNT - 1]; *last != 7;) sched_yield();
  exit(EXIT_SUCCESS);
}

int main(int argc, char** argv) {
  static const Scenario scenarios[] = {{"event", event},
                                       {"finish", finish},
                                       {"polling", polling},
                                       {"callback", callback},
                                       {"out-of-order", out_of_order},
                                       {"user-event", user_event},
                                       {"halves", halves},
                                       {"clipped-halves", clipped_halves},
                                       {"interleaved", interleaved},
                                       {"atomics", atomics},
                                       {"group-atomics", group_atomics},
                                       {"shared-input", shared_input},
                                       {"rectangles", rectangles},
                                       {"image-halves", image_halves},
                                       {"shared-stays-mapped", shared_stays_mapped},
                                       {"staging", staging},
                                       {"maps", maps},
                                       {"stays-mapped", stays_mapped},
                                       {"hasty-map", hasty_map},
                                       {"hasty-read", hasty_read},
                                       {NULL, NULL}};
  right = argc > 2;
  host = open_host(CL_DEVICE_TYPE_ALL);
  second = clCreateCommandQueue(host.context, host.device, 0, NULL);
  program = create_program(host, SOURCE);
  require(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "building");
  buffer = make_buffer(host, 0, 1);
  run_scenario(scenarios, argv[1]);
  return clFinish(host.queue) | clFinish(second);
}
