// The host's side of the calls that reduce along an axis, or change a shape.
#pragma once
#include "kernelscope/reduce_pattern.h"
#include "kernelscope/data_format.h"

namespace __ks {

/** Sizes depend only on a type's width. */
inline const char* typeAsWideAs(ge::DataType type)
{
    const int bytes = ge::GetSizeByDataType(type);
    return bytes == 1 ? "uint8" : bytes == 2 ? "float16" : bytes == 4 ? "float32" : "int64";
}

}

namespace AscendC {

#define __KS_SIZES(function) \
    inline void function(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool isSrcInnerPad, \
        bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) \
    { \
        __ks::answerSizes(#function, maxValue, minValue, __ks::Axes(shape), __ks::typeAsWideAs(type), \
            pattern == ReducePattern::AR ? "AR" : "RA", isSrcInnerPad, isReuseSource); \
    }
__KS_SIZES(GetReduceSumMaxMinTmpSize)
__KS_SIZES(GetReduceMeanMaxMinTmpSize)
__KS_SIZES(GetReduceMaxMaxMinTmpSize)
__KS_SIZES(GetReduceMinMaxMinTmpSize)
__KS_SIZES(GetReduceProdMaxMinTmpSize)
__KS_SIZES(GetReduceAnyMaxMinTmpSize)
__KS_SIZES(GetReduceAllMaxMinTmpSize)
#undef __KS_SIZES

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, uint32_t& maxSize, uint32_t& minSize)
{
    __ks::answerSizes("GetSumMaxMinTmpSize", maxSize, minSize, n, typeSize);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool, uint32_t& maxSize, uint32_t& minSize)
{
    __ks::answerSizes("GetMeanMaxMinTmpSize", maxSize, minSize, n, srcTypeSize, accTypeSize);
}

inline void GetMeanTmpBufferFactorSize(uint32_t, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    maxLiveNodeCount = 1;
    extraBuffer = 0;
}

inline void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetReduceXorSumMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape), typeSize, isReuseSource);
}

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& srcShape,
    const TensorShape& dstShape, uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetBroadCastMaxMinTmpSize", maxValue, minValue, __ks::Axes(srcShape), __ks::Axes(dstShape), typeSize);
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isLastAxis, bool, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetCumSumMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape), typeSize, isLastAxis);
}

inline void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::answerSizes("GetPadMaxMinTmpSize", maxValue, minValue, __ks::Axes(shape), typeSize);
}

/** A2's steps need none. */
inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape&, uint32_t, uint32_t& maxValue, uint32_t& minValue)
{
    maxValue = minValue = 0;
}

template <typename Tiling>
inline void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t stackBufferSize, uint32_t typeSize, Tiling& tiling)
{
    __ks::fillTiling("padTiling", tiling, __ks::Axes(shape), __ks::Axes(original), stackBufferSize, typeSize);
}

template <typename Tiling>
inline void UnPadTilingFunc(const TensorShape& shape, uint32_t stackBufferSize, uint32_t typeSize, Tiling& tiling)
{
    __ks::fillTiling("unPadTiling", tiling, __ks::Axes(shape), stackBufferSize, typeSize);
}

#define __KS_TRANSPOSE(Name) \
    inline void Get##Name##MaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t type, uint32_t& maxValue, uint32_t& minValue) \
    { \
        __ks::answerSizes("transposeSizes", maxValue, minValue, __ks::Axes(shape), typeSize, type); \
    } \
    template <typename Tiling> \
    inline void Get##Name##TilingInfo(const TensorShape& shape, uint32_t stackBufferSize, uint32_t typeSize, uint32_t type, Tiling& tiling) \
    { \
        __ks::fillTiling("transposeTiling", tiling, __ks::Axes(shape), stackBufferSize, typeSize, type); \
    }
__KS_TRANSPOSE(Transpose)
__KS_TRANSPOSE(ConfusionTranspose)
#undef __KS_TRANSPOSE

template <typename Tiling>
inline void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t stackBufferSize, uint32_t typeSize, Tiling& tiling)
{
    constexpr uint32_t TRANSPOSE_ND2ND_ONLY = 7;
    GetTransposeTilingInfo(shape, stackBufferSize, typeSize, TRANSPOSE_ND2ND_ONLY, tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& srcShape,
    const TensorShape& dstShape, TensorDataType, const TransDataConfig& config, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes("GetTransDataMaxMinTmpSize", maxValue, minValue, __ks::Axes(srcShape), __ks::Axes(dstShape), config.__fields());
}

}
