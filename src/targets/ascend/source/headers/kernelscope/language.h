// What the vendor's compiler adds to C++: its keywords, types and macros.
#pragma once
#include <assert.h>

#define __global__ __attribute__((annotate("kernel"), used))
#define __vector__ __attribute__((annotate("vector")))
#define __cube__ __attribute__((annotate("cube")))
#define __mix__(cubes, vectors) __attribute__((annotate("mix(" #cubes "," #vectors ")")))
#define __aicore__
#define __host__
#define __host_aicore__
#define __forceinline__ inline
#define __schedmode__(mode)
#define __kfc_workspace__ __attribute__((annotate("workspace")))
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
#define __sync_noalias__

// An address says by its value which memory it lies in.
#define __gm__
#define __ubuf__
#define __local_mem__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define GM_ADDR uint8_t*

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

// As in a build for the device, these two check nothing.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ascendc_assert(...) assert(__VA_ARGS__)
#define PRINTF printf

// Source that tells the two kinds of core apart is compiled once for each, with __KS_CORE as AIV and as AIC. That macro
// comes after the precompiled headers, which therefore cannot use these.
namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}
constexpr int32_t __ks_core_AIC = AscendC::AIC, __ks_core_AIV = AscendC::AIV;
#define __KS_JOIN(a, b) a##b
#define __KS_CORE_TYPE(core) __KS_JOIN(__ks_core_, core)
#define g_coreType __KS_CORE_TYPE(__KS_CORE)
#define ASCEND_IS_AIV constexpr(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != ::AscendC::AIC)

// `kernel-types.ts` reads these marks.
#define __KS_TEXT(type) #type
#define KERNEL_TASK_TYPE_DEFAULT(type) __ks::mark("default " __KS_TEXT(type))
#define KERNEL_TASK_TYPE(key, type) ((void)TILING_KEY_IS(key), __ks::mark("keyed " __KS_TEXT(type), key))

enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

using half = __fp16;
using float16_t = half;
using float32_t = float;

/** The upper half of a float. */
struct bfloat16_t {
    uint16_t bits;

    bfloat16_t() = default;

    /** Rounds to nearest, with ties to even. */
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, float>>>
    constexpr bfloat16_t(T value) : bits(round(static_cast<float>(value))) {}

    constexpr operator float() const { return __builtin_bit_cast(float, static_cast<uint32_t>(bits) << 16); }

    constexpr bfloat16_t& operator+=(float other) { return *this = *this + other; }
    constexpr bfloat16_t& operator-=(float other) { return *this = *this - other; }
    constexpr bfloat16_t& operator*=(float other) { return *this = *this * other; }
    constexpr bfloat16_t& operator/=(float other) { return *this = *this / other; }

private:
    static constexpr uint16_t round(float value)
    {
        const uint32_t wide = __builtin_bit_cast(uint32_t, value);
        return value != value ? (wide >> 16) | 0x40 : (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
    }
};

// Code may name these element types, as in a test of T. A tensor of one is refused.
#define __KS_LACKING_TYPE(Name, Storage) \
    struct Name {                        \
        Storage storage;                 \
        static constexpr const char* __name = #Name; \
    };
namespace AscendC {
__KS_LACKING_TYPE(int4b_t, uint8_t)
__KS_LACKING_TYPE(complex32, uint32_t)
__KS_LACKING_TYPE(complex64, uint64_t)
}
__KS_LACKING_TYPE(hifloat8_t, uint8_t)
__KS_LACKING_TYPE(fp8_e4m3fn_t, uint8_t)
__KS_LACKING_TYPE(fp8_e5m2_t, uint8_t)
__KS_LACKING_TYPE(fp8_e8m0_t, uint8_t)
__KS_LACKING_TYPE(fp4x2_e2m1_t, uint8_t)
__KS_LACKING_TYPE(fp4x2_e1m2_t, uint8_t)

namespace __ks {

/** What `<<<blocks, …, stream>>>` becomes. The second value is for SIMT kernels. */
template <typename Second = int, typename Stream = int>
inline void launch(int64_t blocks, Second = 0, Stream stream = 0)
{
    call("launch", blocks, (uintptr_t)stream);
}

/** For a call that may have to wait for other cores: one that gives a generator in TypeScript. */
template <typename... A>
inline double callAndWait(const char* name, const A&... arguments)
{
    call(name, arguments...);
    __ks_wait();
    return call("waitResult");
}

template <typename T, typename = void>
constexpr const char* nameOfLackingType = "a struct";
template <typename T>
constexpr const char* nameOfLackingType<T, std::void_t<decltype(T::__name)>> = T::__name;

/** The simulator's name for an element type. A bool is a byte, and void is no type. */
template <typename Qualified>
constexpr const char* dtypeOf()
{
    using T = std::remove_cv_t<Qualified>;
    if constexpr (std::is_void_v<T>) return nullptr;
    else if constexpr (std::is_same_v<T, half>) return "float16";
    else if constexpr (std::is_same_v<T, bfloat16_t>) return "bfloat16";
    else if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float32" : "float64";
    else if constexpr (!std::is_integral_v<T>) return nameOfLackingType<T>;
    else if constexpr (std::is_signed_v<T>) return sizeof(T) == 1 ? "int8" : sizeof(T) == 2 ? "int16" : sizeof(T) == 4 ? "int32" : "int64";
    else return sizeof(T) == 1 ? "uint8" : sizeof(T) == 2 ? "uint16" : sizeof(T) == 4 ? "uint32" : "uint64";
}

}
