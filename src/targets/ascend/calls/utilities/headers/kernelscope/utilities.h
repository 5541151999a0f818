// Buffer pools, the clock, debugging, and the rarer ways to synchronise. `source/queue-calls.ts` and
// `source/utility-calls.ts` are the other side.
#pragma once

namespace __ks {

template <AscendC::TPosition position, uint32_t mostBuffers>
struct Pool : BufferOwner {
    /** A pool of the user's own keeps these two up to date. */
    uint32_t top = 0;
    uint8_t buffers = 0;

    ~Pool() { reset(); }
    uint32_t __claim() { return __handle = __call("claimPool", __address(), named(position), mostBuffers); }
    void reset()
    {
        if (__handle) top = __call("ResetPool");
        buffers = 0;
    }
};

template <typename T>
AscendC::GlobalTensor<T> tensorAt(T* address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

}

/** Makes a class of the user's a pool. */
#define EXTERN_IMPL_BUFPOOL(Class, position, mostBuffers) \
public: \
    void Init() {} \
    void Reset() { __pool.reset(); } \
    AscendC::TBufHandle GetBufHandle(uint8_t) { return nullptr; } \
    uint32_t GetCurAddr() { return __pool.top; } \
    void SetCurAddr(uint32_t address) { __pool.top = address; } \
    uint8_t GetCurBufSize() { return __pool.buffers; } \
    void SetCurBufSize(uint8_t count) { __pool.buffers = count; } \
    __ks::Pool<position, mostBuffers> __pool

namespace AscendC {

template <TPosition position, uint32_t bufIDSize = 4>
class TBufPool : public __ks::Giver<TBufPool<position, bufIDSize>> {
public:
    void Reset() { __pool.reset(); }
    __ks::Argument __asGiver() const { return __pool.__handle; }
    __ks::Pool<position, bufIDSize> __pool;
};

inline int64_t GetSystemCycle() { return __ks::call("GetSystemCycle", __ks::listOf()); }

template <typename T = void>
inline void DumpTensor(const __ks::TensorValue& tensor, uint32_t desc, uint32_t dumpSize, const ShapeInfo& shape = {})
{
    __ks::Argument axes[K_MAX_DIM];
    for (uint8_t axis = 0; axis < shape.shapeDim; axis++) axes[axis] = shape.shape[axis];
    __ks::call("DumpTensor", tensor, desc, dumpSize, __ks::list(axes, shape.shapeDim));
    while (const int character = __ks::call("nextDumped")) putchar(character);
}

template <typename T>
inline T ReadGmByPassDCache(T* address)
{
    std::remove_cv_t<T> value;
    __ks::call("ReadGmByPassDCache", __ks::tensorAt(const_cast<decltype(&value)>(address)), static_cast<const void*>(&value));
    return value;
}

template <typename T>
inline void WriteGmByPassDCache(T* address, T value)
{
    __ks::call("WriteGmByPassDCache", __ks::tensorAt(address), static_cast<const void*>(&value));
}

template <MemDsbT memory>
inline void DataSyncBarrier() { __ks::call("DataSyncBarrier", __ks::listOf(), __ks::named(memory)); }

inline void InitDetermineComputeWorkspace(__ks::Global gmWorkspace, __ks::Local ubWorkspace)
{
    __ks::call("InitDetermineComputeWorkspace", __ks::listOf(), gmWorkspace, ubWorkspace);
}

inline void WaitPreBlock(__ks::Global gmWorkspace, __ks::Local ubWorkspace)
{
    __ks::callAndWait("WaitPreBlock", __ks::listOf(), gmWorkspace, ubWorkspace);
}

inline void NotifyNextBlock(__ks::Global gmWorkspace, __ks::Local ubWorkspace)
{
    __ks::call("NotifyNextBlock", __ks::listOf(), gmWorkspace, ubWorkspace);
}

// These two act only where the vendor's graph compiler has joined kernels into a SuperKernel.
template <auto...>
inline void SetNextTaskStart() {}
template <auto...>
inline void WaitPreTaskEnd() {}

}
