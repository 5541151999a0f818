// The host functions of the library's quantisation calls and filters.
#pragma once
#include "kernelscope/answers.h"

namespace __ks {

/** Only whether the result is half matters to AscendAntiQuant's sizes. */
inline const char* antiQuantResult(ge::DataType type) { return type == ge::DT_FLOAT16 ? "float16" : "bfloat16"; }

template <typename... A>
void answerFactors(const char* function, uint32_t& maxLiveNodeCount, uint32_t& extraBuf, const A&... arguments)
{
    maxLiveNodeCount = answerField(function, "maxLiveNodeCount", arguments...);
    extraBuf = answerField(function, "extraBuf", arguments...);
}

}

namespace AscendC {

inline void GetAscendQuantMaxMinTmpSize(const ge::Shape& src, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetAscendQuantMaxMinTmpSize", maxValue, minValue, __ks::Axes(src), typeSize);
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { maxLiveNodeCount = 2, extraBuf = 0; }

inline void GetAscendDequantMaxMinTmpSize(const ge::Shape& src, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetAscendDequantMaxMinTmpSize", maxValue, minValue, __ks::Axes(src), typeSize);
}

inline void GetAscendDequantTmpBufferFactorSize(const ge::Shape& src, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    __ks::answerFactors("dequantFactors", maxLiveNodeCount, extraBuf, __ks::Axes(src));
}

/** Each call has a helper for both sizes, and one for each. */
#define __KS_THREE_SIZES(Call, function, PARAMETERS, ...) \
    inline void Get##Call##MaxMinTmpSize(PARAMETERS, uint32_t& maxValue, uint32_t& minValue) { __ks::answerSizes(function, maxValue, minValue, __VA_ARGS__); } \
    inline uint32_t Get##Call##MaxTmpSize(PARAMETERS) { return __ks::answerField(function, "maxValue", __VA_ARGS__); } \
    inline uint32_t Get##Call##MinTmpSize(PARAMETERS) { return __ks::answerField(function, "minValue", __VA_ARGS__); }

#define __KS_ANTI_QUANT const ge::Shape& src, const ge::Shape& scale, bool isTranspose, ge::DataType, ge::DataType result
#define __KS_ANTI_QUANT_PASSED __ks::Axes(src), __ks::Axes(scale), isTranspose, "int8", __ks::antiQuantResult(result)
__KS_THREE_SIZES(AscendAntiQuant, "GetAscendAntiQuantMaxMinTmpSize", __KS_ANTI_QUANT, __KS_ANTI_QUANT_PASSED)

inline void GetAscendAntiQuantTmpBufferFactorSize(__KS_ANTI_QUANT, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    __ks::answerFactors("antiQuantFactors", maxLiveNodeCount, extraBuf, __KS_ANTI_QUANT_PASSED);
}

#define __KS_DROP_OUT const ge::Shape& src, uint32_t typeSize, bool
__KS_THREE_SIZES(DropOut, "GetDropOutMaxMinTmpSize", __KS_DROP_OUT, __ks::Axes(src), typeSize)

#define __KS_SELECT const ge::Shape& src0, const ge::Shape& src1, uint32_t typeSize, const ge::Shape& mask, uint32_t maskTypeSize, bool isReuseMask
#define __KS_SELECT_PASSED __ks::Axes(src0), __ks::Axes(src1), typeSize, __ks::Axes(mask), maskTypeSize, isReuseMask
__KS_THREE_SIZES(Select, "GetSelectMaxMinTmpSize", __KS_SELECT, __KS_SELECT_PASSED)
__KS_THREE_SIZES(SelectWithBytesMask, "GetSelectMaxMinTmpSize", __KS_SELECT, __KS_SELECT_PASSED)

#undef __KS_SELECT_PASSED
#undef __KS_SELECT
#undef __KS_DROP_OUT
#undef __KS_ANTI_QUANT_PASSED
#undef __KS_ANTI_QUANT
#undef __KS_THREE_SIZES

}
