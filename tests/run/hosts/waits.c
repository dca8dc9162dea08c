/* waits NAME: programs that would never end if their launches blocked. */
#define CL_TARGET_OPENCL_VERSION 200
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "host.h"

static Host host;
static cl_kernel twice;
static cl_mem in;
static cl_mem out;
static atomic_int called;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* The callback runs on a thread of the driver, before what follows in the queue. */
static void call_on_device_thread(void (*callback)(cl_event, cl_int, void*)) {
  cl_event gate = clCreateUserEvent(host.context, NULL);
  cl_event copied;
  clEnqueueCopyBuffer(host.queue, in, out, 0, 0, sizeof(int), 1, &gate, &copied);
  clSetEventCallback(copied, CL_COMPLETE, callback, NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFlush(host.queue);
  while (!called) usleep(1000);
}

static void launch_next(cl_event event, cl_int state, void* data) {
  (void)event, (void)state, (void)data;
  launch(host, twice, 16, in, out, NULL);
  called = 1;
}

static void launches_in_callback(void) { call_on_device_thread(launch_next); }

static void take_lock(cl_event event, cl_int state, void* data) {
  (void)event, (void)state, (void)data;
  called = 1;
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
}

static void launches_under_lock(void) {
  pthread_mutex_lock(&mutex);
  call_on_device_thread(take_lock);
  launch(host, twice, 16, in, out, NULL);
  pthread_mutex_unlock(&mutex);
}

static void sets_flag_after_launch(void) {
  cl_kernel spin = build_kernel(
      host, "kernel void spin(global int* flag) { while (atomic_or(flag, 0) == 0) {} }", "",
      "spin");
  atomic_int* flag = clSVMAlloc(
      host.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
      sizeof *flag, 0);
  require(flag != NULL, "allocating");
  *flag = 0;
  clSetKernelArgSVMPointer(spin, 0, flag);
  const size_t one = 1;
  clEnqueueNDRangeKernel(host.queue, spin, 1, NULL, &one, &one, 0, NULL, NULL);
  launch(host, twice, 16, in, out, NULL);
  *flag = 1;
}

static void count_signal(int signal) {
  (void)signal;
  ++called;
}

/* Says when it is ready, and at the end how often it was interrupted. */
static void handles_interrupt(void) {
  launch(host, twice, 16, in, out, NULL);
  signal(SIGINT, count_signal);
  puts("ready");
  fflush(stdout);
  while (!called) usleep(1000);
  sleep(1);
  printf("interrupts: %d\n", called);
}

int main(int argc, char** argv) {
  static const Scenario scenarios[] = {{"callback", launches_in_callback},
                                       {"lock", launches_under_lock},
                                       {"flag", sets_flag_after_launch},
                                       {"interrupt", handles_interrupt},
                                       {NULL, NULL}};
  require(argc == 2, "the usage");
  host = open_host(CL_DEVICE_TYPE_ALL);
  twice = build_kernel(host, TWICE, NULL, "twice");
  in = make_buffer(host, 0, 1);
  out = make_buffer(host, 0, 0);
  run_scenario(scenarios, argv[1]);
  require(read_int(host, out, 21) == 42, "the result");
  return 0;
}
