// TPipe, its queues and its buffers. The simulator makes its own of each when InitBuffer is called, so these may be
// members, globals or copies.
#pragma once

namespace AscendC {
using TBufHandle = uint8_t*;
}

namespace __ks {

struct BufferOwner {
    /** 0 until InitBuffer. */
    uint32_t __handle = 0;

    /** Calls a method of the simulator's object. */
    template <typename... A>
    double __call(const char* method, const A&... arguments) const { return call(method, __handle, arguments...); }
    const void* __address() const { return this; }
};

/** How a pool of the user's own gives a queue or a TBuf its buffers. */
#define __KS_PLACED_BY_A_POOL \
    void InitStartBufHandle(AscendC::TBufHandle, uint8_t, uint32_t) { __claim(); } \
    template <typename Pool> \
    void InitBufHandle(Pool* pool, uint32_t index, AscendC::TBufHandle, uint32_t address, uint32_t bytes) \
    { \
        pool->__pool.__call("InitBufHandle", __handle, index, address, bytes); \
    }

// A TQue stands for the TQueBind between these two positions.

constexpr AscendC::TPosition sourceOf(AscendC::TPosition position)
{
    using P = AscendC::TPosition;
    switch (position) {
        case P::VECIN: case P::A1: case P::B1: case P::C1: case P::TSCM: return P::GM;
        case P::A2: return P::A1;
        case P::B2: return P::B1;
        case P::C2: case P::C2PIPE2GM: return P::C1;
        default: return position;
    }
}

constexpr AscendC::TPosition destinationOf(AscendC::TPosition position)
{
    using P = AscendC::TPosition;
    return position == P::VECOUT ? P::GM : position == P::CO1 ? P::CO2 : position;
}

}

namespace AscendC {

/** A queue may take the address of one. For vector queues it only lets the vendor's compiler leave out some bookkeeping. */
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind : public __ks::BufferOwner {
public:
    template <typename T>
    LocalTensor<T> AllocTensor() { return LocalTensor<T>::__from(__call("AllocTensor", __ks::dtypeOf<T>(), false)); }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor) { tensor = LocalTensor<T>::__from(__call("AllocTensor", __ks::dtypeOf<T>(), true)); }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor) { return __call("EnQue", tensor), true; }
    template <TPosition, TPosition, typename T>
    bool EnQue(const LocalTensor<T>&) { __ks::lacks("EnQue with positions of its own is not modelled in Kernelscope."); }

    template <typename T>
    LocalTensor<T> DeQue() { return LocalTensor<T>::__from(__call("DeQue", __ks::dtypeOf<T>())); }
    void DeQue() { DeQue<uint8_t>(); }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor) { __call("DeQue", tensor); }
    template <TPosition, TPosition, typename T>
    LocalTensor<T> DeQue() { __ks::lacks("DeQue with positions of its own is not modelled in Kernelscope."); }

    template <typename T>
    void FreeTensor(const LocalTensor<T>& tensor) { __call("FreeTensor", tensor); }

    /** On a device it gives back the queue's flag ids. A queue here takes none. */
    void FreeAllEvent() {}

    uint32_t __claim() { return __handle = __call("claimQueue", __address(), __ks::named(from), __ks::named(to), depth); }
    __KS_PLACED_BY_A_POOL

    bool HasTensorInQue() { return __call("HasTensorInQue"); }
    bool HasIdleBuffer() { return __call("HasIdleBuffer"); }
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<__ks::sourceOf(position), __ks::destinationOf(position), depth, mask> {};

/** A queue in L1, for a Matmul's operands. */
template <TPosition from, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<from, TPosition::TSCM, depth, mask>;

/** All of the memory that InitBuffer has not handed out. It is not reserved: library calls work there too. */
template <typename T, TPosition position>
inline bool PopStackBuffer(LocalTensor<T>& tensor)
{
    tensor = LocalTensor<T>::__from(__ks::call("PopStackBuffer", __ks::dtypeOf<T>(), __ks::named(position)));
    return true;
}

template <TPosition position = TPosition::LCM>
class TBuf : public __ks::BufferOwner {
public:
    template <typename T>
    LocalTensor<T> Get() { return LocalTensor<T>::__from(__call("Get", __ks::dtypeOf<T>())); }
    template <typename T>
    LocalTensor<T> Get(uint32_t count) { return LocalTensor<T>::__from(__call("Get", __ks::dtypeOf<T>(), count)); }
    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset)
    {
        return LocalTensor<T>::__from(__call("GetWithOffset", __ks::dtypeOf<T>(), count, byteOffset));
    }

    uint32_t __claim() { return __handle = __call("claimBuffer", __address(), __ks::named(position)); }
    __KS_PLACED_BY_A_POOL

    // The vendor's TBuf has a queue's methods too. They give the whole buffer, and order nothing.
    template <typename T>
    LocalTensor<T> AllocTensor() { return Get<T>(); }
    template <typename T>
    LocalTensor<T> DeQue() { return Get<T>(); }
    template <typename T>
    void EnQue(const LocalTensor<T>&) {}
    template <typename T>
    void FreeTensor(const LocalTensor<T>&) {}
};

}

namespace __ks {

/** What hands out memory: the TPipe, or a pool. */
template <typename Self>
struct Giver {
    template <AscendC::TPosition from, AscendC::TPosition to, int32_t depth, auto mask>
    bool InitBuffer(AscendC::TQueBind<from, to, depth, mask>& queue, uint8_t num, uint32_t bytes)
    {
        return give("InitBuffer", queue.__claim(), num, bytes), true;
    }

    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position>& buffer, uint32_t bytes) { return give("InitBuffer", buffer.__claim(), bytes), true; }

    /** The form for a queue, which real code also uses for a TBuf. */
    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position>& buffer, uint8_t num, uint32_t bytes)
    {
        if (num != 1) lacks("InitBuffer with several buffers for a TBuf is not modelled in Kernelscope.");
        return InitBuffer(buffer, bytes);
    }

    template <typename Pool, typename... Shared>
    bool InitBufPool(Pool& pool, uint32_t bytes, Shared&... shared)
    {
        pool.__pool.top = give("InitBufPool", pool.__pool.__claim(), bytes, shared.__pool.__handle...);
        return true;
    }

private:
    template <typename... A>
    double give(const char* name, const A&... arguments) { return call(name, static_cast<Self*>(this)->__asGiver(), arguments...); }
};

}

namespace AscendC {

class TPipe : public __ks::Giver<TPipe> {
public:
    TPipe() { Init(); }
    ~TPipe() { __ks::call("~TPipe", self()); }
    TPipe(const TPipe&) = default;

    TEventID FetchEventID(HardEvent event) { return __ks::call("FetchEventID", __ks::named(event)); }
    template <HardEvent event>
    TEventID FetchEventID() { return FetchEventID(event); }
    template <HardEvent event>
    TEventID AllocEventID() { return __ks::call("AllocEventID", __ks::named(event)); }
    template <HardEvent event>
    void ReleaseEventID(TEventID id) { __ks::call("ReleaseEventID", __ks::named(event), id); }

    void Reset() { __ks::call("Reset"); }
    void Destroy() { __ks::call("Destroy"); }
    void Init() { __ks::call("TPipe", self()); }
    __ks::Argument __asGiver() const { return {}; }

private:
    const void* self() const { return this; }
};

}

/** Every TPipe stands for the block's one, so any will do. */
inline AscendC::TPipe* GetTPipePtr()
{
    static char place;
    return reinterpret_cast<AscendC::TPipe*>(&place);
}

namespace AscendC {
using ::GetTPipePtr;
}
