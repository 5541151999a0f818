// The modes of the sorts, which kernels and host code both name.
#pragma once

namespace AscendC {

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
enum class SortType { RADIX_SORT, MERGE_SORT };

struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};

struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

inline constexpr TopKConfig defaultTopKConfig;
inline constexpr SortConfig DEFAULT_SORT_CONFIG;

}

namespace __ks {
inline const char* nameOf(AscendC::TopKMode mode) { return mode == AscendC::TopKMode::TOPK_NSMALL ? "TOPK_NSMALL" : "TOPK_NORMAL"; }
}
