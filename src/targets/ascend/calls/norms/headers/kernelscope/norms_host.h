// The host's side of the softmax family and the norms. `softmax-sizes.ts`, `norm-sizes.ts` and `norm-splits.ts` have the logic.
#pragma once

namespace __ks {

/** For the tiling functions that say whether they succeed. */
template <typename Tiling, typename... A>
bool tryTiling(const char* function, Tiling& tiling, const A&... arguments)
{
    fillTiling(function, tiling, arguments...);
    return answerField(function, "succeeds", arguments...);
}

}

namespace AscendC {

inline uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t size, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size);
}

inline uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size);
}

template <typename Tiling>
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t size, uint32_t bytes, Tiling& tiling)
{
    __ks::fillTiling("SoftMaxTilingFunc", tiling, __ks::Axes(shape), size, bytes);
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t size, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size);
}

inline uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size);
}

template <typename Tiling>
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t size, uint32_t bytes, Tiling& tiling)
{
    __ks::fillTiling("SoftMaxTilingFunc", tiling, __ks::Axes(shape), size, bytes);
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t size, bool isFront, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size, isFront);
}

inline uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t size, bool isFront, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size, isFront);
}

template <typename Tiling>
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t size, uint32_t bytes, Tiling& tiling, bool isFront = false)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), size, bytes, isFront);
}

inline uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t size, bool isUpdate, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size, isUpdate);
}

inline uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t size, bool isUpdate, bool)
{
    return __ks::answer(__func__, __ks::Axes(shape), size, isUpdate);
}

template <typename Tiling>
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t size, uint32_t bytes, Tiling& tiling, bool isUpdate = false)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), size, bytes, isUpdate);
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t size1, uint32_t size2, bool isUpdate, bool isBasic = false, bool isNarrow = false)
{
    return __ks::answer(__func__, __ks::Axes(shape), size1, size2, isUpdate, isBasic, isNarrow);
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t size1, uint32_t size2, bool isUpdate, bool isBasic = false, bool isNarrow = false)
{
    return __ks::answer(__func__, __ks::Axes(shape), size1, size2, isUpdate, isBasic, isNarrow);
}

template <typename Tiling>
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t size1, uint32_t size2, uint32_t bytes, Tiling& tiling, bool, bool isBasic = false, bool isNarrow = false)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), size1, size2, bytes, isBasic, isNarrow);
}

inline bool GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t size1, uint32_t size2, uint32_t& maxValue, uint32_t& minValue, bool, bool = false)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size1, size2);
}

template <typename Tiling>
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t size2, uint32_t bytes, Tiling& tiling, bool, bool = false)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), size2, bytes);
}

template <typename Tiling>
bool IsBasicBlockInSoftMax(const Tiling& tiling, uint32_t size = 2)
{
    return __ks::answer(__func__, tiling.srcK, tiling.tailM, size);
}

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t size, uint32_t& maxValue, uint32_t& minValue, bool isBasic = false)
{
    return (!isBasic || __ks::answer("suitsRmsNorm", __ks::Axes(shape))) &&
        __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size);
}

template <typename Tiling>
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t bytes, uint32_t size, Tiling& tiling, bool isBasic = false)
{
    return __ks::tryTiling(__func__, tiling, __ks::Axes(shape), __ks::Axes(original), bytes, size, isBasic);
}

inline bool GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool reuses, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size, reuses);
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t size, bool reuses, Tiling& tiling)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), bytes, size, reuses);
}

inline bool GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool reuses, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size, reuses);
}

template <typename Tiling>
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t size, bool reuses, Tiling& tiling)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), bytes, size, reuses);
}

inline bool GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool reuses, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size, reuses);
}

template <typename Tiling>
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t size, bool reuses, Tiling& tiling)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), bytes, size, reuses);
}

/** The vendor's first spelling. */
template <typename Tiling>
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t bytes, uint32_t size, bool reuses, Tiling& tiling)
{
    __ks::fillTiling("GetLayerNormNDTilingInfo", tiling, __ks::Axes(shape), bytes, size, reuses);
}

inline bool GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool reuses, bool isComputeRstd, bool, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size, reuses, isComputeRstd);
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t size, bool, bool, Tiling& tiling)
{
    __ks::fillTiling("GetLayerNormSeparateTiling", tiling, __ks::Axes(shape), bytes, size);
}

inline bool GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gammaSize, uint32_t dataSize, bool, bool, bool, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), gammaSize, dataSize);
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool reuses, bool isBasic, uint32_t& maxValue, uint32_t& minValue)
{
    return (!isBasic || __ks::answer("suitsBasicBlock", __ks::Axes(shape))) &&
        __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size, reuses);
}

template <typename Tiling>
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t bytes, uint32_t size, bool reuses, bool isBasic, Tiling& tiling)
{
    return __ks::tryTiling(__func__, tiling, __ks::Axes(shape), __ks::Axes(original), bytes, size, reuses, isBasic);
}

inline bool GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t size, bool reuses, uint32_t groups, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), size, reuses, groups);
}

template <typename Tiling>
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t size, bool reuses, uint32_t groups, Tiling& tiling)
{
    __ks::fillTiling(__func__, tiling, __ks::Axes(shape), bytes, size, reuses, groups);
}

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t size, bool reuses, uint32_t& maxValue, uint32_t& minValue, bool isBasic = false)
{
    return (!isBasic || __ks::answer("suitsBatchNorm", __ks::Axes(shape), __ks::Axes(original))) &&
        __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), __ks::Axes(original), size, reuses, isBasic);
}

template <typename Tiling>
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t bytes, uint32_t size, bool, Tiling& tiling, bool isBasic = false)
{
    return __ks::tryTiling(__func__, tiling, __ks::Axes(shape), __ks::Axes(original), bytes, size, isBasic);
}

inline bool GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t dataSize, uint32_t statisticSize, bool reuses, bool, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape), dataSize, statisticSize, reuses);
}

inline bool GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t, bool, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes(__func__, maxValue, minValue, __ks::Axes(shape));
}

}
