// The Matmul objects. Each stands for one of the simulator's, which `matmul-calls.ts` finds by its address.
#pragma once
#include "kernelscope/matmul_config.h"

#define __KS_LACKS(what) ::__ks::lacks(what " is part of Ascend C, and is not modelled in Kernelscope.")

namespace AscendC {

template <auto copyOut = nullptr, auto copyA = nullptr, auto copyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr bool __isUsed = copyOut != nullptr || copyA != nullptr || copyB != nullptr;
};

#define __KS_POLICY(Name)                        \
    template <const auto& config, typename... T> \
    struct Name {                                \
        static constexpr const char* __name = #Name; \
    };
namespace Impl::Detail {
__KS_POLICY(MatmulPolicy)
__KS_POLICY(TrianUpperMatmulPolicy)
__KS_POLICY(TrianLowerMatmulPolicy)
__KS_POLICY(NBuffer33MatmulPolicy)
}
#undef __KS_POLICY

}

#define __KS_MATMUL_PARAMETERS                                                                                            \
    class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class Callbacks = AscendC::MatmulCallBackFunc<>, \
        template <const auto&, typename...> class Policy = AscendC::Impl::Detail::MatmulPolicy
#define __KS_MATMUL_ARGUMENTS A, B, C, Bias, config, Callbacks, Policy

namespace __ks {

constexpr const MatmulConfig& switchesOf(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& switchesOf(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }
constexpr const void* constantsOf(const MatmulConfig&) { return nullptr; }
constexpr const void* constantsOf(const MatmulApiStaticTiling& tiling) { return &tiling; }

template <class Type>
inline auto matrixOf()
{
    return listOf(named(Type::pos), static_cast<int>(Type::format), dtypeOf<typename Type::T>(), Type::isTrans, static_cast<int>(Type::layout), Type::ibShare);
}

/** What MatmulImpl and MatmulClient share. */
template <__KS_MATMUL_PARAMETERS>
class MatmulObject {
public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;

    void SetOrgShape(int m, int n, int k) { __call("SetOrgShape", m, n, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) { __call("SetOrgShape", m, n, ka, kb, kc); }
    void SetSingleShape(int m, int n, int k) { __call("SetSingleShape", m, n, k); }
    void SetTail(int m = -1, int n = -1, int k = -1) { __call("SetTail", m, n, k); }
    void SetTensorA(const TensorValue& a, bool isTransposed = false) { __call("SetTensorA", a, isTransposed); }
    void SetTensorB(const TensorValue& b, bool isTransposed = false) { __call("SetTensorB", b, isTransposed); }
    void SetBias(const TensorValue& bias) { __call("SetBias", bias); }
    void DisableBias() { __call("DisableBias"); }
    void ClearBias() { DisableBias(); }
    void SetQuantScalar(uint64_t word) { __call("SetQuantScalar", word); }
    void SetQuantVector(const TensorValue& words) { __call("SetQuantVector", words); }
    void SetHF32(bool enable = false, int32_t transMode = 0) { __call("SetHF32", enable, transMode); }
    void SetSparseIndex(const TensorValue&) { __KS_LACKS("SetSparseIndex"); }
    void End() { __call("End"); }

    template <bool = true>
    MatrixOffset GetOffsetC()
    {
        const auto field = [this](const char* name) { return static_cast<int32_t>(call("matmul.offset", self(), name)); };
        return {field("offset"), field("row"), field("col"), field("height"), field("width")};
    }

    // These serve the chips with one kind of core, the library's own code, and callbacks.
    void SetLocalWorkspace(const Local&) {}
    void SetSubBlockIdx(uint8_t index) { subBlock = index; }
    uint8_t GetSubBlockIdx() const { return subBlock; }
    void SetUserDefInfo(uint64_t) {}
    template <class T>
    void SetSelfDefineData(T) {}

    /** Makes the simulator's object. */
    void __make(bool isOnCube) const
    {
        if (B::__lacking) lacks(B::__lacking);
        if (Callbacks::__isUsed) __KS_LACKS("MatmulCallBackFunc");
        const MatmulConfig& c = switchesOf(config);
#define __KS_SWITCH(name) #name, static_cast<int>(c.name)
        const Argument switches[] = {__KS_SWITCH(doMultiDataLoad), __KS_SWITCH(doSpecialMDL), __KS_SWITCH(enUnitFlag), __KS_SWITCH(intrinsicsCheck),
            __KS_SWITCH(iterateOrder), __KS_SWITCH(scheduleType), __KS_SWITCH(isPartialOutput), __KS_SWITCH(enableKdimReorderLoad),
            __KS_SWITCH(isEnableChannelSplit), __KS_SWITCH(isBiasBatch), __KS_SWITCH(intraBlockPartSum), __KS_SWITCH(enableMixDualMaster),
            __KS_SWITCH(enableRelu), __KS_SWITCH(enableStaticPadZeros), __KS_SWITCH(bmmOutMode), __KS_SWITCH(enableSetBias),
            __KS_SWITCH(enableSetTail), __KS_SWITCH(enableSetOrgShape), __KS_SWITCH(enableQuantVector), __KS_SWITCH(enableGetTensorC),
            __KS_SWITCH(iterateMode), __KS_SWITCH(doBasicBlock), __KS_SWITCH(basicM), __KS_SWITCH(basicN), __KS_SWITCH(basicK)};
#undef __KS_SWITCH
        call("matmul.make", self(), isOnCube, listOf(matrixOf<A>(), matrixOf<B>(), matrixOf<C>(), matrixOf<Bias>()),
            record(switches, sizeof(switches) / sizeof(Argument) / 2), Policy<config>::__name, constantsOf(config));
    }

    const void* self() const { return this; }

protected:
    template <typename... T>
    double __call(const char* method, const T&... arguments) const { return call("matmul.call", self(), method, arguments...); }

private:
    uint8_t subBlock = 0;
};

}

namespace AscendC {

/** Runs on the cube core itself, and so never waits. */
template <__KS_MATMUL_PARAMETERS>
class MatmulImpl : public __ks::MatmulObject<__KS_MATMUL_ARGUMENTS> {
public:
    static constexpr bool __isOnCube = true;

    __attribute__((annotate("uses:cube"))) void Init(const tiling::TCubeTiling* tiling, TPipe* = nullptr)
    {
        this->__make(true);
        __ks::call("matmul.init", this->self(), static_cast<const void*>(tiling));
    }

    template <bool sync = true>
    bool Iterate(bool enPartialSum = false) { return this->__call("Iterate", enPartialSum); }
    template <bool sync = true, typename T>
    bool Iterate(bool enPartialSum, const LocalTensor<T>& sums) { return this->__call("Iterate", enPartialSum, sums); }
    template <bool sync = true>
    void GetTensorC(const __ks::TensorValue& c, uint8_t enAtomic = 0, bool enSequentialWrite = false) { this->__call("GetTensorC", c, enAtomic, enSequentialWrite); }
    template <bool sync = true>
    void IterateAll(const __ks::TensorValue& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, bool = false, bool = false)
    {
        this->__call("IterateAll", c, enAtomic, enSequentialWrite);
    }
    void SetBatchNum(int32_t batchA, int32_t batchB) { this->__call("SetBatchNum", batchA, batchB); }
    void IterateBatch(const __ks::TensorValue& c, bool enPartialSum, uint8_t enAtomic, bool enSequentialWrite, uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0)
    {
        this->__call("IterateBatch", c, enPartialSum, enAtomic, enSequentialWrite, strideA, strideB);
    }
    template <typename... T>
    void SetWorkspace(const T&...) {}
};

/** Runs on a vector core, and sends its work to the cube core. */
template <__KS_MATMUL_PARAMETERS>
class MatmulClient : public __ks::MatmulObject<__KS_MATMUL_ARGUMENTS> {
    using Result = GlobalTensor<typename C::T>;

public:
    static constexpr bool __isOnCube = false;

    void Init(const tiling::TCubeTiling* tiling, TPipe* = nullptr) { __ks::call("matmul.init", this->self(), static_cast<const void*>(tiling)); }
    void SetWorkspace(const __ks::Global& space) { this->__call("SetWorkspace", space); }
    template <typename T>
    void SetWorkspace(const T* address, int)
    {
        GlobalTensor<uint8_t> space;
        space.SetGlobalBuffer(reinterpret_cast<uint8_t*>(const_cast<T*>(address)));
        SetWorkspace(space);
    }

    template <bool sync = true>
    bool Iterate(bool enPartialSum = false) { return this->__call("Iterate", enPartialSum, Options<sync>()); }

    template <bool sync = true>
    void GetTensorC(const __ks::TensorValue& c, uint8_t enAtomic = 0, bool enSequentialWrite = false) { wait("GetTensorC", c, enAtomic, enSequentialWrite, Options<sync>()); }
    template <bool sync = true>
    Result GetTensorC(uint8_t = 0, bool = false) { return Result::__from(wait("takeComing", "GetTensorC")); }
    template <bool sync = true>
    void GetTensorC(const __ks::Global&, const __ks::Local&, uint8_t = 0, bool = false) { __KS_LACKS("GetTensorC to global memory and UB at once"); }

    template <bool sync = true>
    void IterateAll(const __ks::TensorValue& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, bool waitIterateAll = false, bool fakeMsg = false)
    {
        if (fakeMsg) __KS_LACKS("IterateAll with fakeMsg");
        wait("IterateAll", c, enAtomic, enSequentialWrite, waitIterateAll, Options<sync>());
    }
    void WaitIterateAll() { wait("WaitIterateAll"); }

    template <bool sync = true, bool waitIterateBatch = false>
    void IterateBatch(const __ks::TensorValue& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite, uint32_t strideA = 0,
        uint32_t strideB = 0, uint32_t strideC = 0, bool enPartialSum = false, uint8_t enAtomic = 0)
    {
        wait("IterateBatch", c, batchA, batchB, enSequentialWrite, strideA, strideB, strideC, enPartialSum, enAtomic, Options<sync, waitIterateBatch>());
    }
    template <bool sync = true, bool waitIterateBatch = false>
    void IterateNBatch(uint32_t batches, uint32_t batchA, uint32_t batchB, bool enSequentialWrite, uint32_t strideA = 0, uint32_t strideB = 0, uint32_t strideC = 0)
    {
        wait("IterateNBatch", batches, batchA, batchB, enSequentialWrite, strideA, strideB, strideC, Options<sync, waitIterateBatch>());
    }
    template <bool sync = true>
    Result GetBatchTensorC(uint32_t, uint32_t, bool = false) { return Result::__from(wait("GetBatchTensorC")); }
    template <bool sync = true>
    void GetBatchTensorC(const __ks::Local& c, uint32_t, uint32_t, bool = false) { wait("GetBatchTensorC", c); }
    template <bool sync = true, typename... T>
    auto GetBatchC(const T&... arguments) { return GetBatchTensorC<sync>(arguments...); }
    void WaitIterateBatch() { wait("WaitIterateBatch"); }

private:
    template <bool sync, bool waitIterateBatch = false>
    struct Options {
        __ks::Argument pairs[4] = {"sync", sync, "waitIterateBatch", true};
        operator __ks::Argument() const { return __ks::record(pairs, 1 + waitIterateBatch); }
    };

    template <typename... T>
    double wait(const char* method, const T&... arguments) const { return __ks::callAndWait("matmul.wait", this->self(), method, arguments...); }
};

template <__KS_MATMUL_PARAMETERS>
using Matmul = std::conditional_t<__ks::isCubeOnly<A*>, MatmulImpl<__KS_MATMUL_ARGUMENTS>, MatmulClient<__KS_MATMUL_ARGUMENTS>>;

}

namespace matmul = AscendC;

namespace __ks {

inline void enlistMatmuls() {}

/** Each object may be followed by its tiling. */
template <typename Object, typename... Rest>
inline void enlistMatmuls(Object& object, Rest&&... rest);

template <typename Object, typename Next, typename... Rest>
inline void enlistWithNext(Object& object, Next&& next, Rest&&... rest)
{
    constexpr bool hasTiling = std::is_convertible_v<Next, const AscendC::tiling::TCubeTiling*>;
    const AscendC::tiling::TCubeTiling* tiling = nullptr;
    if constexpr (hasTiling) tiling = next;
    if constexpr (!Object::__isOnCube) object.__make(false), call("matmul.enlist", object.self(), static_cast<const void*>(tiling));
    else if (hasTiling) object.Init(tiling);
    if constexpr (hasTiling) enlistMatmuls(rest...);
    else if constexpr (!std::is_same_v<std::decay_t<Next>, Argument>) enlistMatmuls(next, rest...);
}

template <typename Object, typename... Rest>
inline void enlistMatmuls(Object& object, Rest&&... rest)
{
    if constexpr (sizeof...(rest) == 0) enlistWithNext(object, Argument());
    else enlistWithNext(object, rest...);
}

__attribute__((annotate("uses:mix"))) inline void usesBothKindsOfCore() {}

/** True on a core that has nothing more to do: a cube core that has served, or in cube-only mode a vector core. */
template <typename First, typename... Rest>
inline bool registerMatmuls(const AscendC::TPipe*, const void* workspace, First& first, Rest&&... rest)
{
    enlistMatmuls(first, rest...);
    if constexpr (First::__isOnCube) {
        return call("matmul.isOnVectorCore");
    } else {
        usesBothKindsOfCore();
        AscendC::GlobalTensor<uint8_t> space;
        if (workspace) space.SetGlobalBuffer(static_cast<uint8_t*>(const_cast<void*>(workspace)));
        return callAndWait("matmul.register", workspace ? Argument(space) : Argument());
    }
}

}

#define REGIST_MATMUL_OBJ(...) if (!::__ks::registerMatmuls(__VA_ARGS__)) {} else return
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ

#undef __KS_MATMUL_ARGUMENTS
#undef __KS_MATMUL_PARAMETERS
