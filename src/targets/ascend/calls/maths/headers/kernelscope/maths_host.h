// The host's side of the maths library. `sizes.ts` has the figures.
#pragma once
#include "kernelscope/maths.h"

namespace __ks {

template <typename... A>
void answerFactor(const char* function, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer, const A&... arguments)
{
    maxLiveNodeCount = answerField(function, "maxLiveNodeCount", arguments...);
    extraBuffer = answerField(function, "extraBuffer", arguments...);
}

}

namespace AscendC {

#define __KS_SIZES(function) \
    inline bool function(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) \
    { \
        return __ks::answerSizes(#function, maxValue, minValue, __ks::Axes(shape), typeSize, isReuseSource); \
    }
#define __KS_FACTOR(function) \
    inline void function(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) \
    { \
        __ks::answerFactor(#function, maxLiveNodeCount, extraBuffer, typeSize); \
    }
#define __KS_BOTH(Name) __KS_SIZES(Get##Name##MaxMinTmpSize) __KS_FACTOR(Get##Name##TmpBufferFactorSize)
__KS_BOTH(Sin) __KS_BOTH(Cos) __KS_BOTH(Tan) __KS_BOTH(Asin) __KS_BOTH(Acos) __KS_BOTH(Atan) __KS_BOTH(Sinh)
__KS_BOTH(Cosh) __KS_BOTH(Tanh) __KS_BOTH(Asinh) __KS_BOTH(Acosh) __KS_BOTH(Atanh) __KS_BOTH(Log) __KS_BOTH(Log2)
__KS_BOTH(Log10) __KS_BOTH(Ceil) __KS_BOTH(Floor) __KS_BOTH(Trunc) __KS_BOTH(Frac) __KS_BOTH(Fmod) __KS_BOTH(Sign)
__KS_BOTH(Clamp) __KS_BOTH(Xor) __KS_BOTH(Erf) __KS_BOTH(Erfc) __KS_BOTH(Lgamma) __KS_BOTH(Digamma) __KS_BOTH(Exp)
__KS_BOTH(Axpy) __KS_BOTH(GeGLU)
__KS_SIZES(GetSigmoidMaxMinTmpSize) __KS_SIZES(GetReGluMaxMinTmpSize) __KS_SIZES(GetSiluTmpSize) __KS_SIZES(GetSwishTmpSize)
__KS_FACTOR(GetSwiGLUTmpBufferFactorSize)

/** The 950's forms with a config. Its usual algorithm works in registers, so both figures are 0. */
#define __KS_WITH_CONFIG(Name) \
    inline void Get##Name##TmpBufferFactorSize(const Name##Config& config, uint32_t, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) \
    { \
        if (config.__fields()) __ks::lacks(#Name " with RADIAN_REDUCTION is not modelled in Kernelscope."); \
        maxLiveNodeCount = extraBuffer = 0; \
    } \
    inline void Get##Name##MaxMinTmpSize(const Name##Config& config, const TensorShape&, uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue) \
    { \
        Get##Name##TmpBufferFactorSize(config, typeSize, maxValue, minValue); \
    }
__KS_WITH_CONFIG(Sin) __KS_WITH_CONFIG(Cos)
#undef __KS_WITH_CONFIG
#undef __KS_BOTH
#undef __KS_FACTOR
#undef __KS_SIZES

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
    uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetRoundMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape), typeSize, isReuseSource);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    __ks::answerFactor("GetRoundTmpBufferFactorSize", maxLiveNodeCount, extraBuffer, typeSize);
}

inline void GetPowerMaxMinTmpSize(const TensorShape& shape0, const TensorShape& shape1, bool typeIsInt, uint32_t typeSize, bool isReuseSource,
    uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetPowerMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape0), __ks::Axes(shape1), typeIsInt, typeSize, isReuseSource);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize, uint32_t& maxLiveNodeCount,
    uint32_t& extraBuffer)
{
    __ks::answerFactor("GetPowerTmpBufferFactorSize", maxLiveNodeCount, extraBuffer, baseIsTensor, expIsTensor, typeIsInt, typeSize);
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue, bool isReuseSource)
{
    __ks::answerSizes("GetSwiGLUMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape), typeSize, isReuseSource);
}

inline void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetGeluMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape), typeSize);
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t typeSize) { return __ks::answerField("GetGeluMaxMinTmpSize", "maxValue", __ks::Axes(shape), typeSize); }
inline uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t typeSize) { return __ks::answerField("GetGeluMaxMinTmpSize", "minValue", __ks::Axes(shape), typeSize); }

}
