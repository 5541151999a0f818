// The acl runtime, as far as a program that launches kernels needs it. `acl.ts` has the other side. Work runs when it is
// issued, so streams and events only tell the simulator what the host has waited for.
#pragma once
#include "kernel_operator.h"

using aclError = int;
using aclrtStream = void*;
using aclrtEvent = void*;
using aclrtContext = void*;
using aclFloat16 = uint16_t;

constexpr aclError ACL_SUCCESS = 0;
constexpr aclError ACL_ERROR_NONE = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;
constexpr aclError ACL_ERROR_REPEAT_INITIALIZE = 100002;
constexpr aclError ACL_ERROR_BAD_ALLOC = 200000;
constexpr aclError ACL_ERROR_FAILURE = 500000;

#define ACL_EVENT_SYNC 1u
#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 2u
#define ACL_EVENT_TIME_LINE 8u
#define ACL_STREAM_FAST_LAUNCH 1u
#define ACL_STREAM_FAST_SYNC 2u

enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_MEMCPY_DEFAULT,
};
enum aclrtMemMallocPolicy {
    ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY, ACL_MEM_MALLOC_HUGE_FIRST_P2P,
    ACL_MEM_MALLOC_HUGE_ONLY_P2P, ACL_MEM_MALLOC_NORMAL_ONLY_P2P,
};
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclDataType {
    ACL_DT_UNDEFINED = -1, ACL_FLOAT = 0, ACL_FLOAT16 = 1, ACL_INT8 = 2, ACL_INT32 = 3, ACL_UINT8 = 4, ACL_INT16 = 6,
    ACL_UINT16 = 7, ACL_UINT32 = 8, ACL_INT64 = 9, ACL_UINT64 = 10, ACL_DOUBLE = 11, ACL_BOOL = 12, ACL_BF16 = 27,
};

namespace __ks {

struct Event {
    double microseconds = 0;
};

/** Streams and contexts hold nothing, and need only be told apart. */
inline aclError createHandle(void** handle) { return *handle = new char, ACL_SUCCESS; }
inline aclError destroyHandle(void* handle) { return delete static_cast<char*>(handle), ACL_SUCCESS; }

inline const void* address(const void* pointer) { return pointer; }

inline aclError allocate(const char* name, void** pointer, uint64_t size)
{
    *pointer = reinterpret_cast<void*>(static_cast<uint32_t>(call(name, static_cast<double>(size))));
    return *pointer ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

}

inline float aclFloat16ToFloat(aclFloat16 value) { return __builtin_bit_cast(half, value); }
inline aclFloat16 aclFloatToFloat16(float value) { return __builtin_bit_cast(aclFloat16, static_cast<half>(value)); }

inline aclError aclInit(const char*) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline const char* aclGetRecentErrMsg() { return nullptr; }

inline aclError aclrtSynchronizeDevice() { return __ks::call("aclrtSynchronize"); }
inline aclError aclrtSetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t) { return aclrtSynchronizeDevice(); }
inline aclError aclrtGetDevice(int32_t* device) { return *device = 0, ACL_SUCCESS; }
inline aclError aclrtGetDeviceCount(uint32_t* count) { return *count = 1, ACL_SUCCESS; }
inline aclError aclrtGetRunMode(aclrtRunMode* mode) { return *mode = ACL_HOST, ACL_SUCCESS; }

inline aclError aclrtCreateContext(aclrtContext* context, int32_t) { return __ks::createHandle(context); }
inline aclError aclrtDestroyContext(aclrtContext context) { return __ks::destroyHandle(context); }
inline aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }

inline aclError aclrtCreateStream(aclrtStream* stream) { return __ks::createHandle(stream); }
inline aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) { return aclrtCreateStream(stream); }
inline aclError aclrtSynchronizeStream(aclrtStream stream) { return __ks::call("aclrtSynchronize", __ks::address(stream)); }
inline aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return aclrtSynchronizeStream(stream); }
inline aclError aclrtDestroyStream(aclrtStream stream) { return aclrtSynchronizeStream(stream), __ks::destroyHandle(stream); }

inline aclError aclrtCreateEvent(aclrtEvent* event) { return *event = new __ks::Event, ACL_SUCCESS; }
inline aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }
inline aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }
inline aclError aclrtDestroyEvent(aclrtEvent event) { return delete static_cast<__ks::Event*>(event), ACL_SUCCESS; }
inline aclError aclrtResetEvent(aclrtEvent, aclrtStream) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeEvent(aclrtEvent) { return aclrtSynchronizeDevice(); }
inline aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent) { return __ks::call("joinStreams", __ks::address(stream)); }

inline aclError aclrtRecordEvent(aclrtEvent event, aclrtStream)
{
    static_cast<__ks::Event*>(event)->microseconds = __ks::call("deviceMicroseconds");
    return ACL_SUCCESS;
}

inline aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end)
{
    *milliseconds = (static_cast<__ks::Event*>(end)->microseconds - static_cast<__ks::Event*>(start)->microseconds) / 1000;
    return ACL_SUCCESS;
}

inline aclError aclrtMalloc(void** pointer, uint64_t size, aclrtMemMallocPolicy) { return __ks::allocate("aclrtMalloc", pointer, size); }
inline aclError aclrtMallocHost(void** pointer, uint64_t size) { return __ks::allocate("aclrtMallocHost", pointer, size); }
inline aclError aclrtFree(void* pointer) { return __ks::call("aclrtFree", __ks::address(pointer)); }
inline aclError aclrtFreeHost(void* pointer) { return __ks::call("aclrtFreeHost", __ks::address(pointer)); }

// The runtime tells the direction from the addresses, whatever kind is given.
inline aclError aclrtMemcpy(void* dst, uint64_t room, const void* src, uint64_t count, aclrtMemcpyKind)
{
    return __ks::call("aclrtMemcpy", __ks::address(dst), static_cast<double>(room), src, static_cast<double>(count), false);
}

inline aclError aclrtMemcpyAsync(void* dst, uint64_t room, const void* src, uint64_t count, aclrtMemcpyKind, aclrtStream)
{
    return __ks::call("aclrtMemcpy", __ks::address(dst), static_cast<double>(room), src, static_cast<double>(count), true);
}

inline aclError aclrtMemset(void* dst, uint64_t room, int32_t value, uint64_t count)
{
    return __ks::call("aclrtMemset", __ks::address(dst), static_cast<double>(room), value, static_cast<double>(count), false);
}

inline aclError aclrtMemsetAsync(void* dst, uint64_t room, int32_t value, uint64_t count, aclrtStream)
{
    return __ks::call("aclrtMemset", __ks::address(dst), static_cast<double>(room), value, static_cast<double>(count), true);
}
