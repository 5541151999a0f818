// The host's side of the sorts.
#pragma once
#include "kernelscope/answers.h"
#include "kernelscope/sorting_modes.h"
#include "tiling/platform/platform_ascendc.h"

namespace __ks {

/** A device that has this platform's sorts. */
inline const char* sortingDevice(const platform_ascendc::PlatformAscendC& platform)
{
    switch (static_cast<uint32_t>(platform.GetCurNpuArch())) {
    case 2002: return "ascend-310p";
    case 3003: return "kirin-x90";
    case 3113: return "kirin-9030";
    case 3510: return "ascend-950pr";
    default: return "atlas-a2";
    }
}

}

namespace AscendC {

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount, uint32_t dataTypeSize)
{
    return __ks::answer("GetConcatTmpSize", __ks::sortingDevice(platform), elemCount, dataTypeSize);
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount, uint32_t dataTypeSize)
{
    return __ks::answer("GetSortTmpSize", __ks::sortingDevice(platform), elemCount, dataTypeSize);
}

inline void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType valueType, TensorDataType indexType, bool isReuseSource,
    const SortConfig& config, uint32_t& maxValue, uint32_t& minValue)
{
    const __ks::Argument widths[] = {ge::GetSizeByDataType(valueType), ge::GetSizeByDataType(indexType)};
    const __ks::Argument fields[] = {
        "isMerge", config.type == SortType::MERGE_SORT, "hasSrcIndex", config.hasSrcIndex, "hasDstIndex", config.hasDstIndex};
    maxValue = minValue = __ks::answer("radixSortBytes", __ks::sortingDevice(*platform_ascendc::PlatformAscendCManager::GetInstance()),
        shape.GetShapeSize(), __ks::list(widths, 2), isReuseSource, __ks::record(fields, 3));
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter, bool isReuseSource,
    bool isInitIndex, TopKMode mode, bool isLargest, uint32_t dataTypeSize, uint32_t& maxValue, uint32_t& minValue)
{
    return __ks::answerSizes("GetTopKMaxMinTmpSize", maxValue, minValue, __ks::sortingDevice(platform), inner, outter, isReuseSource,
        isInitIndex, __ks::nameOf(mode), isLargest, dataTypeSize);
}

inline bool GetTopKMaxMinTmpSize(int32_t, int32_t, int32_t, bool, bool, TopKMode, bool, TensorDataType, const TopKConfig&, uint32_t&, uint32_t&)
{
    __ks::lacks("GetTopKMaxMinTmpSize with a TopKConfig is not modelled in Kernelscope.");
}

/** For the host's TopkTiling and for the kernel's. */
template <typename Tiling>
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k, uint32_t dataTypeSize,
    bool isInitIndex, TopKMode mode, bool isLargest, Tiling& tiling)
{
    const __ks::Argument shape[] = {"inner", inner, "outter", outter, "width", dataTypeSize, "isInitIndex", isInitIndex,
        "isSmall", mode == TopKMode::TOPK_NSMALL, "isLargest", isLargest};
    __ks::fillTiling("topKTiling", tiling, __ks::sortingDevice(platform), __ks::record(shape, 6), k);
    return true;
}

}
