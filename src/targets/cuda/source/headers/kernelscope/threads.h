// What lowered device code calls, and the loop that runs a warp's lanes. `state.ts` reads and writes these structs, and
// `threads/batch.ts` describes the log.
#pragma once
#ifdef __CUDA_ARCH__
#include "kernelscope/primitives.h"

namespace __ks {

using Step = unsigned long long;

/** One allocation. `limit` is 0 until the running launch has been told of it, so the first access takes the slow way. */
struct Descriptor {
    unsigned start, size, limit;
    char* bytes;
    unsigned logged;
};

struct Thread;
using Continuation = void* (*)(void* holder, bool);

struct Thread {
    unsigned long long value;
    unsigned mask, sourceLane, taint;
    uint3 place;
    Continuation next;
    char* frame;
    unsigned frameBytes;
    void* holder;
};

struct State {
    Step *step, *steps, *stepLimit;
    unsigned *address, *addresses, *addressLimit;
    Thread* thread;
    /** The stack above this is the host's. */
    char* stackTop;
    unsigned pathCount, pathStarts[33], pathLanes[32], lanePaths[32], laneAddresses[32];
    /** For the thread's own memory and for null pointers. Neither admits any access. */
    Descriptor own, null;
    /** Of the latest batch with one path: its lanes, how many addresses it has, and how far each lies from the lane before's. */
    unsigned patternLanes, patternLength, pattern[1 << 13];
};

/** What one pass through a polling loop has touched. */
struct Watch {
    unsigned addresses, before, flags, repeats;
};

constexpr unsigned CHANGED = 1u << 31, COMPUTE = 8, KIND = 15, PAGE_SHIFT = 12, ENTRY_BITS = 15;

}

#define __KS_GLUE extern "C" __device__ inline __attribute__((used))

extern "C" {
extern __device__ __ks::State __ks_rt_state;
extern __device__ const __ks::Descriptor* __ks_rt_pages[1 << __ks::ENTRY_BITS];
extern __device__ char __stack_low[], __start_ks_constants[], __stop_ks_constants[];
/** What kernels know as threadIdx, blockIdx, blockDim and gridDim. */
extern __device__ uint3 __ks_rt_places[4];

__device__ void __ks_wait_here();
__device__ void __ks_gpu_grow(int site);
__device__ const __ks::Descriptor* __ks_gpu_find(const char* pointer);
__device__ void __ks_gpu_admit(const __ks::Descriptor*, double offset, unsigned bytes, unsigned code);
__device__ void __ks_gpu_outside(int check, double offset, unsigned bytes);
__device__ void __ks_gpu_overflow(int check, long long a, long long b);
__device__ void __ks_gpu_dividesByZero(int site);
__device__ void __ks_gpu_tainted(int site, unsigned taint, bool isIndex);
__device__ char* __ks_gpu_frame(unsigned bytes);
}

/** The cursor is stored last, so that LLVM need not load it again for the next step. */
__KS_GLUE void __ks_inline_step(__ks::Step step)
{
    __ks::Step* const entry = __ks_rt_state.step;
    *entry = step;
    __ks_rt_state.step = entry + 1;
}

/** The log keeps room for each lane to take every step of the module, so only loops and calls need to ask. */
__KS_GLUE void __ks_inline_room(int site)
{
    const __ks::State& state = __ks_rt_state;
    if (__builtin_expect((state.step > state.stepLimit) | (state.address > state.addressLimit), 0)) __ks_gpu_grow(site);
}

/** Where the allocation of a page is remembered. Pages share these entries. */
__KS_GLUE const __ks::Descriptor** __ks_inline_entryFor(const char* pointer)
{
    return __ks_rt_pages + (((unsigned)pointer >> __ks::PAGE_SHIFT) * 0x9e3779b1 >> (32 - __ks::ENTRY_BITS));
}

__KS_GLUE const __ks::Descriptor* __ks_rt_find(const char* pointer)
{
    __ks::State& state = __ks_rt_state;
    const auto isIn = [pointer](const char* first, const char* last) { return first <= pointer && pointer <= last; };
    if (!pointer) return &state.null;
    const bool isOwn = isIn(__stack_low, state.stackTop - 1) || isIn(__start_ks_constants, __stop_ks_constants) ||
                       isIn(state.thread->frame, state.thread->frame + state.thread->frameBytes);
    return isOwn ? &state.own : *__ks_inline_entryFor(pointer) = __ks_gpu_find(pointer);
}

/** The allocation that a pointer came from. An entry that is still null reads as an allocation of no bytes. */
__KS_GLUE const __ks::Descriptor* __ks_inline_find(const char* pointer)
{
    const __ks::Descriptor* known = *__ks_inline_entryFor(pointer);
    return __builtin_expect((unsigned)pointer - known->start < known->size, 1) ? known : __ks_rt_find(pointer);
}

__KS_GLUE bool __ks_inline_admits(const __ks::Descriptor* in, long long offset, unsigned bytes, unsigned width)
{
    return ((unsigned long long)offset < in->limit) & (bytes <= in->limit - (unsigned)offset) & !(offset & (width - 1));
}

/** Any access, in pieces of `width` bytes. It gives the place of the bytes. */
__KS_GLUE char* __ks_rt_access(const __ks::Descriptor* in, long long offset, char* pointer, unsigned bytes, unsigned width, __ks::Step step)
{
    if (in == &__ks_rt_state.own || bytes == 0) {
        __ks_inline_step((step & ~(__ks::Step)__ks::KIND) | __ks::COMPUTE);
        return pointer;
    }
    if (!__ks_inline_admits(in, offset, bytes, width)) __ks_gpu_admit(in, offset, bytes, step);
    for (unsigned piece = 0; piece < bytes; piece += width) {
        __ks_inline_room((unsigned)step >> 11);
        __ks_inline_step(step);
        *__ks_rt_state.address++ = in->logged + (unsigned)offset + piece;
    }
    return in->bytes + (unsigned)offset;
}

__KS_GLUE char* __ks_inline_access(const __ks::Descriptor* in, long long offset, char* pointer, unsigned bytes, unsigned width, __ks::Step step)
{
    if (__builtin_expect(bytes != width || offset & (width - 1) || (unsigned long long)offset >= (in->limit & -width), 0))
        return __ks_rt_access(in, offset, pointer, bytes, width, step);
    char* const bytesAt = in->bytes + (unsigned)offset;
    const unsigned logged = in->logged + (unsigned)offset;
    __ks_inline_step(step);
    unsigned* const entry = __ks_rt_state.address;
    *entry = logged;
    __ks_rt_state.address = entry + 1;
    return bytesAt;
}

/** Follows a store. */
__KS_GLUE void __ks_inline_stored(const __ks::Descriptor* in, bool hasChanged, unsigned pieces)
{
    unsigned* const logged = __ks_rt_state.address - pieces;
    if (hasChanged & (in != &__ks_rt_state.own))
        for (unsigned piece = 0; piece < pieces; piece++) logged[piece] |= __ks::CHANGED;
}

__KS_GLUE bool __ks_rt_differs(const char* one, const char* other, unsigned bytes) { return memcmp(one, other, bytes) != 0; }

__KS_GLUE void __ks_inline_inside(int check, long long offset, unsigned bytes, unsigned size)
{
    if (__builtin_expect(bytes > size || (unsigned long long)offset > size - bytes, 0)) __ks_gpu_outside(check, offset, bytes);
}

__KS_GLUE void __ks_inline_wait(__ks::Step step)
{
    __ks_inline_step(step);
    __ks_wait_here();
}

__KS_GLUE unsigned long long __ks_inline_meet(__ks::Step step, unsigned mask, unsigned long long value, int sourceLane, unsigned taint)
{
    __ks::Thread& thread = *__ks_rt_state.thread;
    thread.value = value;
    thread.mask = mask;
    thread.sourceLane = sourceLane;
    thread.taint = taint;
    __ks_inline_wait(step);
    return __ks_rt_state.thread->value;
}

/** Nonzero if the latest meeting's result comes from a lane that took no part. */
__KS_GLUE unsigned __ks_inline_taint() { return __ks_rt_state.thread->taint; }

__KS_GLUE void __ks_inline_check_taint(int site, unsigned taint, bool isIndex)
{
    if (__builtin_expect(taint != 0, 0)) __ks_gpu_tainted(site, taint, isIndex);
}

__KS_GLUE void __ks_inline_observe(const __ks::Descriptor* in, __ks::Watch* watch)
{
    if (in == &__ks_rt_state.own) return;
    watch->addresses = 31 * watch->addresses + __ks_rt_state.address[-1] + 1;
    watch->flags |= __ks_rt_state.address[-1];
}

/**
 * A thread that has touched the same places twice running and changed none is waiting for another. One that goes on changing
 * them may be too, if it takes a count and gives it back.
 */
__KS_GLUE void __ks_inline_poll(__ks::Watch* watch, __ks::Step step)
{
    const bool repeats = watch->addresses != 0 && watch->addresses == watch->before;
    const bool waits = repeats && (!(watch->flags & __ks::CHANGED) || watch->repeats % 64 == 63);
    *watch = {0, watch->addresses, 0, watch->repeats + repeats};
    if (waits) __ks_inline_wait(step);
}

/** A thread keeps its coroutine's frame for the next block. */
__KS_GLUE void* __ks_inline_frame(unsigned bytes)
{
    __ks::Thread& thread = *__ks_rt_state.thread;
    if (!thread.frame) thread.frame = __ks_gpu_frame(thread.frameBytes = bytes);
    return thread.frame;
}

__KS_GLUE void __ks_inline_keepFrame(void*) {}

__KS_GLUE void* __ks_export_state() { return &__ks_rt_state; }
__KS_GLUE void* __ks_export_places() { return __ks_rt_places; }

/** Whether the latest steps, from `own` on, are those of the path. */
__KS_GLUE bool __ks_inline_isPath(const __ks::Step* path, unsigned length, const __ks::Step* own)
{
    if (__ks_rt_state.step != own + length) return false;
    if (length == 1) return *path == *own;
    __ks::Step differences = 0;
    for (const __ks::Step* end = path + length; path != end;) differences |= *path++ ^ *own++;
    return differences == 0;
}

/** Keeps the steps of the lane that has just run only if no earlier lane took the same path. It gives that path. */
__KS_GLUE unsigned __ks_export_endLane(unsigned lane)
{
    __ks::State& state = __ks_rt_state;
    unsigned* const starts = state.pathStarts;
    __ks::Step* const own = state.steps + starts[state.pathCount] / 2;
    unsigned path = 0;
    while (path < state.pathCount && !__ks_inline_isPath(state.steps + starts[path] / 2, (starts[path + 1] - starts[path]) / 2, own))
        path++;
    if (path < state.pathCount) state.step = own;
    else {
        starts[++state.pathCount] = 2 * (state.step - state.steps);
        state.pathLanes[path] = 0;
    }
    state.pathLanes[path] |= 1u << lane;
    return state.lanePaths[lane] = path;
}

__KS_GLUE void __ks_inline_runLane(__ks::Continuation entry, __ks::Thread* threads, unsigned lane)
{
    __ks::State& state = __ks_rt_state;
    __ks::Thread& thread = *(state.thread = threads + lane);
    state.laneAddresses[lane] = state.address - state.addresses;
    __ks_rt_places[0] = thread.place;
    thread.next = (__ks::Continuation)(thread.next ? thread.next : entry)(&thread.holder, false);
}

/** Compares four addresses at a time, and so pads the log. It leaves the top bits out. */
__KS_GLUE bool __ks_inline_repeatsPattern(unsigned lanes)
{
    using Four = unsigned __attribute__((vector_size(16), aligned(4)));
    __ks::State& state = __ks_rt_state;
    const unsigned length = state.address - state.addresses;
    const bool isAlike = state.patternLanes == lanes && state.patternLength == length;
    state.patternLanes = state.pathCount == 1 && length > 0 && length <= sizeof state.pattern / 4 ? lanes : 0;
    state.patternLength = length;
    if (!state.patternLanes) return false;
    const unsigned accesses = length / __builtin_popcount(lanes);
    for (unsigned past = 0; past < 3; past++) state.address[past] = state.address[(int)past - (int)accesses];
    Four differences = {};
    Four* gaps = (Four*)state.pattern;
    for (const unsigned *at = state.addresses + accesses, *end = state.address; at < end; at += 4) {
        const Four next = *(const Four*)at - *(const Four*)(at - accesses);
        differences |= next ^ *gaps;
        *gaps++ = next;
    }
    return isAlike && (differences[0] | differences[1] | differences[2] | differences[3]) << 1 == 0;
}

/**
 * Runs `lanes` of the warp that starts at `threads`, upward if `direction` is 1 and downward if it is -1. It gives
 * the batch's `repeatsPattern`.
 */
__KS_GLUE bool __ks_export_runLanes(__ks::Continuation entry, __ks::Thread* threads, unsigned lanes, int direction, bool isNewBatch)
{
    __ks::State& state = __ks_rt_state;
    if (isNewBatch) {
        state.pathCount = 0;
        state.step = state.steps;
        state.address = state.addresses;
    }
    // A lane mostly takes the path of the one before it. If the log has moved meanwhile, the lengths seem to differ.
    unsigned path = 0, length = 0;
    __ks::Step *steps = nullptr, *own = nullptr;
    for (unsigned lane = direction > 0 ? 0 : 31; lane < 32; lane += direction) {
        if (!(lanes >> lane & 1)) continue;
        __ks_inline_runLane(entry, threads, lane);
        if (__builtin_expect(__ks_inline_isPath(steps, length, own), 1)) {
            state.step = own;
            state.pathLanes[path] |= 1u << lane;
            state.lanePaths[lane] = path;
            continue;
        }
        path = __ks_export_endLane(lane);
        steps = state.steps + state.pathStarts[path] / 2;
        length = (state.pathStarts[path + 1] - state.pathStarts[path]) / 2;
        own = state.step;
    }
    return __ks_inline_repeatsPattern(state.pathLanes[0]);
}

#include "kernelscope/arithmetic.h"
#undef __KS_GLUE
#endif
