// The structs of the sorts, and the calls that give results through references or take tensors that point nowhere.
#pragma once
#include "kernelscope/sorting_modes.h"

namespace __ks {
/** For a tensor that some modes do not use, and that a kernel may then leave unset. */
inline Argument ifSet(const Local& tensor) { return tensor.__handle == 0 ? Argument() : Argument(tensor); }
}

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;

    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t lengths[4], bool suspends, uint16_t lists, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(suspends), validBit(lists), repeatTimes(repeats) {}
};

template <typename T>
struct MrgSortSrcList {
    LocalTensor<T> src1, src2, src3, src4;

    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c, const LocalTensor<T>& d)
        : src1(a), src2(b), src3(c), src4(d) {}
    auto __fields() const { return __ks::listOf(__ks::ifSet(src1), __ks::ifSet(src2), __ks::ifSet(src3), __ks::ifSet(src4)); }
};

struct TopKInfo {
    int32_t outter = 1, inner, n;
};

inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4)
{
    uint16_t* counts[] = {&list1, &list2, &list3, &list4};
    for (int list = 0; list < 4; list++) *counts[list] = __ks::call("GetMrgSortResult", __ks::listOf(), list);
}

template <typename T>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params)
{
    const uint16_t* lengths = params.elementLengths;
    __ks::call("MrgSort", __ks::listOf(), dst, src.__fields(),
        __ks::listOf(__ks::listOf(lengths[0], lengths[1], lengths[2], lengths[3]), params.ifExhaustedSuspension, params.validBit, params.repeatTimes));
}

template <typename T, bool isExhaustedSuspension = false>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[4], uint32_t sortedNum[4],
    uint16_t validBit, int32_t repeatTime)
{
    __ks::call("MrgSort", __ks::listOf(), dst, src.__fields(), __ks::listOf(lengths[0], lengths[1], lengths[2], lengths[3]), validBit,
        repeatTime, __ks::recordOf(__KS_NAMED(isExhaustedSuspension)));
    for (int list = 0; isExhaustedSuspension && list < 4; list++) sortedNum[list] = __ks::call("GetMrgSortResult", __ks::listOf(), list);
}

template <typename T>
inline void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& tmp, int32_t repeatTime)
{
    __ks::call("Concat", __ks::listOf(), src, __ks::ifSet(tmp), repeatTime);
    concat = src;
}

template <typename T, bool isFullSort>
inline void Sort(__ks::Local dst, __ks::Local concat, __ks::Local index, __ks::Local tmp, int32_t repeatTime)
{
    __ks::call("Sort", __ks::listOf(), dst, concat, index, __ks::ifSet(tmp), repeatTime, __ks::recordOf(__KS_NAMED(isFullSort)));
}

template <typename T, bool isReuseSource, const SortConfig& config, typename... Rest>
inline void Sort(const Rest&...) { __ks::lacks("Sort with a SortConfig is not modelled in Kernelscope."); }

template <typename T, typename U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG, typename... Rest>
inline void Sort(const Rest&...) { Sort<T, isReuseSource, config>(); }

template <typename T>
inline uint32_t GetSortLen(uint32_t elemCount) { return __ks::call("GetSortLen", __ks::listOf(), __ks::dtypeOf<T>(), elemCount); }

template <typename T>
inline uint32_t GetSortOffset(uint32_t elemOffset) { return __ks::call("GetSortOffset", __ks::listOf(), __ks::dtypeOf<T>(), elemOffset); }

}

namespace __ks {

/** `tmp` is the temporary buffer, or nothing. The tiling's fields are those that `checkTiling` looks at. */
template <bool isInitIndex, bool isHasfinish, AscendC::TopKMode mode, typename... Tmp>
inline void topK(const AscendC::TopKConfig& config, const Local& dstValue, const Local& dstIndex, const Local& src, const Local& srcIndex,
    const Local& finish, int32_t k, const AscendC::tiling::TopkTiling& t, const AscendC::TopKInfo& info, bool isLargest, const Tmp&... tmp)
{
    if (config.algo != AscendC::TopKAlgo::MERGE_SORT) lacks("TopK with RADIX_SELECT is not modelled in Kernelscope.");
    call("TopK", listOf(), dstValue, dstIndex, src, ifSet(srcIndex), ifSet(finish), tmp..., k, listOf(info.outter, info.inner, info.n), isLargest,
        recordOf(__KS_NAMED(isInitIndex), __KS_NAMED(isHasfinish), "topkMode", nameOf(mode), "tiling",
            recordOf("sortRepeat", t.sortRepeat, "maskVreducev2FourBytes", t.maskVreducev2FourBytes, "srcIndexOffset", t.srcIndexOffset,
                "vreduceIdxMask0", t.vreduceIdxMask0, "vreduceIdxMask1", t.vreduceIdxMask1, "vreduceValMask0", t.vreduceValMask0,
                "vreducehalfValMask0", t.vreducehalfValMask0, "maskOffset", t.maskOffset, "allDataSize", t.allDataSize,
                "innerDataSize", t.innerDataSize, "topkMrgSrc1MaskSizeOffset", t.topkMrgSrc1MaskSizeOffset,
                "topkNSmallSrcIndexOffset", t.topkNSmallSrcIndexOffset)));
}

}

namespace AscendC {

template <typename T = void, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
    TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
inline void TopK(__ks::Local dstValue, __ks::Local dstIndex, __ks::Local src, __ks::Local srcIndex, __ks::Local finish, __ks::Local tmp,
    int32_t k, const tiling::TopkTiling& tiling, const TopKInfo& info, bool isLargest = true)
{
    __ks::topK<isInitIndex, isHasfinish, topkMode>(config, dstValue, dstIndex, src, srcIndex, finish, k, tiling, info, isLargest, tmp);
}

template <typename T = void, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
    TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
inline void TopK(__ks::Local dstValue, __ks::Local dstIndex, __ks::Local src, __ks::Local srcIndex, __ks::Local finish,
    int32_t k, const tiling::TopkTiling& tiling, const TopKInfo& info, bool isLargest = true)
{
    __ks::topK<isInitIndex, isHasfinish, topkMode>(config, dstValue, dstIndex, src, srcIndex, finish, k, tiling, info, isLargest);
}

}
