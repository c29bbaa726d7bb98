// A Vulkan loader that forwards to the system's, and counts, or fails as a real driver can.
// `tests/suite/drivers.rs` builds it:
//
//     cc -shared -fPIC -DSYSTEM_LOADER='"/path/to/libvulkan.so.1"' vulkan_loader.c -o DIR/libvulkan.so.1
//     LD_LIBRARY_PATH=DIR WGPU_BACKEND=vulkan LOSE_AT=20 kineograph
//
// Calls are counted from 1.
//
//     LOSE_AT=N                      The Nth submission loses the device.
//     LOSE_IN_WAIT=N                 The Nth wait for a semaphore does.
//     DEV_AT=N [DEV_COUNT=K]         Creating the Nth device fails, and so do K in a row.
//     ACQ_AT=N ACQ_CODE=RESULT       The Nth acquire returns that VkResult.
//     CHAIN_AT=N CHAIN_CODE=RESULT   Creating the Nth swap chain does.
//     COUNT=1                        Each submission prints the buffers and the allocations that were made for it.
//
// As in Direct3D 12, no device can be created until a lost one has been destroyed.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INITIALIZATION_FAILED = -3, DEVICE_LOST = -4 };
typedef void *Handle;
typedef void (*Function)(void);
typedef Function (*Lookup)(Handle, const char *);
typedef int (*Create)(Handle, Handle, Handle, Handle);

static struct {
  Lookup instance_proc, device_proc;
  Create create_device, create_swapchain, create_buffer, allocate_memory;
  void (*destroy_device)(Handle, Handle);
  int (*submit)(Handle, uint32_t, Handle, Handle);
  int (*wait_semaphores)(Handle, Handle, uint64_t);
  int (*semaphore_value)(Handle, Handle, Handle);
  int (*acquire)(Handle, Handle, uint64_t, Handle, Handle, Handle);
} real;

static Handle current_device;
static bool lost;
static _Atomic int buffers, allocations;

static int setting(const char *name) {
  const char *value = getenv(name);
  return value ? atoi(value) : 0;
}

// The real device is still running, and must finish before what it uses is freed.
static void lose_if(bool condition) {
  if (condition && !lost) {
    ((int (*)(Handle))real.device_proc(current_device, "vkDeviceWaitIdle"))(current_device);
    lost = true;
  }
}

static int create_buffer(Handle device, Handle info, Handle allocator, Handle out) {
  buffers++;
  return real.create_buffer(device, info, allocator, out);
}

static int allocate_memory(Handle device, Handle info, Handle allocator, Handle out) {
  allocations++;
  return real.allocate_memory(device, info, allocator, out);
}

static int submit(Handle queue, uint32_t count, Handle infos, Handle fence) {
  static int calls = 0;
  if (setting("COUNT")) {
    fprintf(stderr, "submission: %d %d\n", buffers, allocations);
    buffers = 0;
    allocations = 0;
  }
  lose_if(++calls == setting("LOSE_AT"));
  return lost ? DEVICE_LOST : real.submit(queue, count, infos, fence);
}

static int wait_semaphores(Handle device, Handle info, uint64_t timeout) {
  static int calls = 0;
  lose_if(++calls == setting("LOSE_IN_WAIT"));
  return lost ? DEVICE_LOST : real.wait_semaphores(device, info, timeout);
}

static int semaphore_value(Handle device, Handle semaphore, Handle value) {
  return lost ? DEVICE_LOST : real.semaphore_value(device, semaphore, value);
}

static int acquire(Handle device, Handle chain, uint64_t timeout, Handle semaphore, Handle fence, Handle index) {
  static int calls = 0;
  if (++calls == setting("ACQ_AT")) return setting("ACQ_CODE");
  return lost ? DEVICE_LOST : real.acquire(device, chain, timeout, semaphore, fence, index);
}

static int create_swapchain(Handle device, Handle info, Handle allocator, Handle out) {
  static int calls = 0;
  return ++calls == setting("CHAIN_AT") ? setting("CHAIN_CODE") : real.create_swapchain(device, info, allocator, out);
}

static int create_device(Handle adapter, Handle info, Handle allocator, Handle out) {
  static int calls = 0;
  const int first = setting("DEV_AT"), since_first = ++calls - first;
  if (lost || (first > 0 && (since_first == 0 || (since_first > 0 && since_first < setting("DEV_COUNT"))))) {
    return INITIALIZATION_FAILED;
  }
  const int result = real.create_device(adapter, info, allocator, out);
  current_device = *(Handle *)out;
  return result;
}

static void destroy_device(Handle device, Handle allocator) {
  lost = lost && device != current_device;
  real.destroy_device(device, allocator);
}

static Function intercept(const char *name, Function function);

static Function device_proc(Handle device, const char *name) { return intercept(name, real.device_proc(device, name)); }

#define INTERCEPT(wanted, ours)                   \
  if (function && strcmp(name, wanted) == 0) {    \
    memcpy(&real.ours, &function, sizeof function); \
    return (Function)ours;                        \
  }

static Function intercept(const char *name, Function function) {
  INTERCEPT("vkGetDeviceProcAddr", device_proc)
  INTERCEPT("vkCreateDevice", create_device)
  INTERCEPT("vkDestroyDevice", destroy_device)
  INTERCEPT("vkCreateSwapchainKHR", create_swapchain)
  INTERCEPT("vkAcquireNextImageKHR", acquire)
  INTERCEPT("vkCreateBuffer", create_buffer)
  INTERCEPT("vkAllocateMemory", allocate_memory)
  INTERCEPT("vkQueueSubmit", submit)
  INTERCEPT("vkWaitSemaphores", wait_semaphores)
  INTERCEPT("vkWaitSemaphoresKHR", wait_semaphores)
  INTERCEPT("vkGetSemaphoreCounterValue", semaphore_value)
  INTERCEPT("vkGetSemaphoreCounterValueKHR", semaphore_value)
  return function;
}

Function vkGetInstanceProcAddr(Handle instance, const char *name) {
  if (!real.instance_proc) {
    void *symbol = dlsym(dlopen(SYSTEM_LOADER, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
    memcpy(&real.instance_proc, &symbol, sizeof symbol);
  }
  return intercept(name, real.instance_proc(instance, name));
}
