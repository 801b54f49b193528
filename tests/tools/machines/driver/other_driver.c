// Preloaded, this makes the real OpenCL driver behave like another one, as these variables say:
//   DRIVER_BUFFER_BYTES       its largest buffer
//   DRIVER_KERNEL_WORK_GROUP  the largest work-group of each kernel, though the device allows more
//   DRIVER_LOCAL_BYTES        its local memory
//   DRIVER_ARGUMENT_BYTES     what it takes of arguments, at a launch
//   DRIVER_PLATFORM           its name
//   DRIVER_BUILD_LOG          builds fail with this log; with DRIVER_FAILURES, only so many
//   DRIVER_TAKES_SIGNALS      a build installs handlers, and a SIGUSR1 arrives during it
// It prints a line for each build, with PoCL's thread count and the cores that the process may use.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

/// As good as no limit if it is unset.
static size_t limit(const char* variable) {
  return getenv(variable) ? strtoul(getenv(variable), NULL, 10) : (size_t)-1;
}

static void lower(void* answer, const char* variable) {
  if (answer && limit(variable) < *(size_t*)answer) *(size_t*)answer = limit(variable);
}

static cl_int answer_text(const char* text, void* answer, size_t* size) {
  if (answer) strcpy(answer, text);
  if (size) *size = strlen(text) + 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info question, size_t room, void* answer,
                         size_t* size) {
  if (question == CL_PLATFORM_NAME && getenv("DRIVER_PLATFORM"))
    return answer_text(getenv("DRIVER_PLATFORM"), answer, size);
  return REAL(clGetPlatformInfo)(platform, question, room, answer, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question, size_t room, void* answer,
                       size_t* size) {
  const cl_int status = REAL(clGetDeviceInfo)(device, question, room, answer, size);
  if (question == CL_DEVICE_MAX_MEM_ALLOC_SIZE) lower(answer, "DRIVER_BUFFER_BYTES");
  if (question == CL_DEVICE_LOCAL_MEM_SIZE) lower(answer, "DRIVER_LOCAL_BYTES");
  if (question == CL_DEVICE_MAX_PARAMETER_SIZE) lower(answer, "DRIVER_ARGUMENT_BYTES");
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info question,
                                size_t room, void* answer, size_t* size) {
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, question, room, answer, size);
  if (question == CL_KERNEL_WORK_GROUP_SIZE) lower(answer, "DRIVER_KERNEL_WORK_GROUP");
  return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  if (bytes <= limit("DRIVER_BUFFER_BYTES")) return REAL(clCreateBuffer)(context, flags, bytes, host, status);
  if (status) *status = CL_INVALID_BUFFER_SIZE;
  return NULL;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* wait_list, cl_event* event) {
  cl_ulong local_bytes = 0;
  cl_uint arguments = 0;
  clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
  if (group && *group > limit("DRIVER_KERNEL_WORK_GROUP")) return CL_INVALID_WORK_GROUP_SIZE;
  if (local_bytes > limit("DRIVER_LOCAL_BYTES") || 4 * arguments > limit("DRIVER_ARGUMENT_BYTES"))
    return CL_OUT_OF_RESOURCES;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, wait_list,
                                      event);
}

static void swallow(int signal) { (void)signal; }

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  static size_t builds = 0;
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  const char* threads = getenv("POCL_MAX_PTHREAD_COUNT");
  fprintf(stderr, "driver builds: threads %s, cores %d\n", threads ? threads : "unset", CPU_COUNT(&cores));
  if (getenv("DRIVER_TAKES_SIGNALS")) {
    const int taken[] = {SIGHUP, SIGINT, SIGUSR1, SIGSEGV, SIGPIPE, SIGRTMIN + 1};
    for (size_t k = 0; k < sizeof taken / sizeof *taken; ++k) signal(taken[k], swallow);
    signal(SIGTERM, SIG_DFL);
    raise(SIGUSR1);
  }
  if (getenv("DRIVER_BUILD_LOG") && builds++ < limit("DRIVER_FAILURES")) return CL_BUILD_PROGRAM_FAILURE;
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info question,
                             size_t room, void* answer, size_t* size) {
  if (question == CL_PROGRAM_BUILD_LOG && getenv("DRIVER_BUILD_LOG"))
    return answer_text(getenv("DRIVER_BUILD_LOG"), answer, size);
  return REAL(clGetProgramBuildInfo)(program, device, question, room, answer, size);
}
