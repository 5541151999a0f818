// The host side of the library calls: how much temporary space each needs, and its tiling. The sizes are those of the
// simulator's own calls, from `operator/temporary-space.ts`. The tiling structs get the shape, which is all that the
// simulator's calls read. Their other fields steer the vendor's code, and stay 0.
#pragma once
#include <vector>

#include "graph/tensor.h"
#include "kernelscope/library_tiling.h"
#include "tiling/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace __ks {

/** `which` is "most", with which a call takes its data in one chunk, or "least". */
inline uint32_t temporaryBytes(const char* libraryCall, const char* which, const ge::Shape& shape, uint32_t typeSize)
{
    const int64_t rowLength = shape.GetDim(shape.GetDimNum() - 1);
    return call("library.temporaryBytes", libraryCall, which, shape.GetShapeSize(), rowLength, typeSize);
}

inline bool temporaryRange(const char* libraryCall, const ge::Shape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least)
{
    most = temporaryBytes(libraryCall, "most", shape, typeSize);
    least = temporaryBytes(libraryCall, "least", shape, typeSize);
    return true;
}

/** A shape is [B, S, H]. */
template <typename Tiling>
void setRows(Tiling& tiling, const ge::Shape& shape, uint32_t rowLength, uint32_t typeSize)
{
    const uint32_t perBlock = 32 / typeSize;
    tiling = {};
    tiling.bLength = shape.GetDim(0);
    tiling.sLength = shape.GetDim(1);
    tiling.hLength = (shape.GetDim(2) + perBlock - 1) / perBlock * perBlock;
    tiling.originalHLength = rowLength;
}

}

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

enum class ReducePattern : uint32_t { AR, RA };

#define __KS_SIZES(Name, function) \
    inline bool function(const TensorShape& shape, uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue) \
    { \
        return __ks::temporaryRange(#Name, shape, typeSize, maxValue, minValue); \
    }
__KS_SIZES(Axpy, GetAxpyMaxMinTmpSize)
__KS_SIZES(Erf, GetErfMaxMinTmpSize)
__KS_SIZES(Exp, GetExpMaxMinTmpSize)
__KS_SIZES(GeGLU, GetGeGLUMaxMinTmpSize)
__KS_SIZES(LayerNorm, GetLayerNormMaxMinTmpSize)
__KS_SIZES(Sigmoid, GetSigmoidMaxMinTmpSize)
__KS_SIZES(Silu, GetSiluTmpSize)
__KS_SIZES(Swish, GetSwishTmpSize)
__KS_SIZES(Tanh, GetTanhMaxMinTmpSize)
#undef __KS_SIZES

#define __KS_FACTOR(Name) \
    inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) \
    { \
        maxLiveNodeCount = __ks::call("library.temporaryFactor", #Name, typeSize); \
        extraBuffer = 0; \
    }
__KS_FACTOR(Axpy)
__KS_FACTOR(Erf)
__KS_FACTOR(Exp)
__KS_FACTOR(GeGLU)
__KS_FACTOR(SwiGLU)
__KS_FACTOR(Tanh)
#undef __KS_FACTOR

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue, bool)
{
    __ks::temporaryRange("SwiGLU", shape, typeSize, maxValue, minValue);
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t typeSize) { return __ks::temporaryBytes("Gelu", "most", shape, typeSize); }
inline uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t typeSize) { return __ks::temporaryBytes("Gelu", "least", shape, typeSize); }

inline void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    __ks::temporaryRange("Gelu", shape, typeSize, maxValue, minValue);
}

inline void GetReduceSumMaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool,
    bool isReuseSource, uint32_t& maxValue, uint32_t& minValue)
{
    const bool alongRows = pattern == ReducePattern::AR;
    const double bytes = __ks::call("library.reductionBytes", alongRows, shape.GetDim(0), shape.GetDim(1), ge::GetSizeByDataType(type));
    maxValue = minValue = isReuseSource ? 0 : bytes;
}

inline uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool) { return __ks::temporaryBytes("SoftMax", "most", shape, typeSize); }
inline uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool) { return __ks::temporaryBytes("SoftMax", "least", shape, typeSize); }

template <typename Tiling>
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t, Tiling& tiling)
{
    tiling = {};
    tiling.srcSize = shape.GetShapeSize();
    if (tiling.srcSize == 0) return;
    tiling.srcK = shape.GetDim(shape.GetDimNum() - 1);
    tiling.srcM = tiling.outMaxM = tiling.srcSize / tiling.srcK;
    tiling.outMaxK = 32 / typeSize;
    tiling.outMaxSize = tiling.outMaxM * tiling.outMaxK;
}

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue, bool = false)
{
    return __ks::temporaryRange("RmsNorm", shape, typeSize, maxValue, minValue);
}

template <typename Tiling>
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& originalShape, uint32_t temporaryBytes,
    uint32_t typeSize, Tiling& tiling, bool = false)
{
    __ks::setRows(tiling, shape, originalShape.GetDim(2), typeSize);
    tiling.reciprocalOfHLength = 1.0f / tiling.originalHLength;
    return shape.GetDimNum() == 3 && temporaryBytes >= __ks::temporaryBytes("RmsNorm", "least", originalShape, typeSize);
}

/** A fourth axis, if there is one, is the length of a row without its padding. */
template <typename Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t typeSize, bool, Tiling& tiling)
{
    __ks::setRows(tiling, shape, shape.GetDim(shape.GetDimNum() > 3 ? 3 : 2), typeSize);
    tiling.meanVarSize = tiling.bLength * tiling.sLength;
    tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
    tiling.lastDimValueBack = 1.0f / tiling.originalHLength;
}

/** The vendor's first spelling. */
template <typename Tiling>
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t temporaryBytes, uint32_t typeSize, bool isReuseSource, Tiling& tiling)
{
    GetLayerNormNDTilingInfo(shape, temporaryBytes, typeSize, isReuseSource, tiling);
}

// These are for the form of LayerNorm that gives the reciprocal of the standard deviation.
inline void GetLayerNormMaxMinTmpSize(const TensorShape&, uint32_t, bool, bool, bool, uint32_t&, uint32_t&)
{
    __KS_NOT_MODELLED("GetLayerNormMaxMinTmpSize with isComputeRstd");
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const TensorShape&, uint32_t, uint32_t, bool, bool, Tiling&)
{
    __KS_NOT_MODELLED("GetLayerNormNDTilingInfo with isComputeRstd");
}

}
