// The structs and hand-written forms of the softmax family and the norms.
#pragma once
#include "kernelscope/reduce_pattern.h"

namespace AscendC {

struct SoftmaxConfig {
    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;

    constexpr SoftmaxConfig(bool checks, uint32_t rows = 0, uint32_t columns = 0, SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(output) {}
    auto __fields() const { return __ks::recordOf(__KS_NAMED(isCheckTiling), __KS_NAMED(oriSrcM), __KS_NAMED(oriSrcK), __KS_NAMED(mode)); }
};
constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375f;
};

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;

    auto __fields() const { return __ks::recordOf(__KS_NAMED(isNoBeta), __KS_NAMED(isNoGamma), __KS_NAMED(isOnlyOutput), __KS_NAMED(isOutputRstd)); }
};
constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;

    auto __fields() const { return __ks::recordOf(__KS_NAMED(isNoBeta), __KS_NAMED(isNoGamma), __KS_NAMED(isOnlyOutput)); }
};
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) { return {ReducePattern::AR, -1, isNoBeta, isNoGamma}; }
constexpr NormalizeConfig NLCFG_NORM, NLCFG_NOBETA = GetNormalizeConfig(true, false),
    NLCFG_NOGAMMA = GetNormalizeConfig(false, true), NLCFG_NOOPT = GetNormalizeConfig(true, true);

#define __KS_ROWS_PARA(Name) \
    struct Name { \
        uint32_t aLength, rLength, rLengthWithPadding; \
        auto __fields() const { return __ks::recordOf(__KS_NAMED(aLength), __KS_NAMED(rLength), __KS_NAMED(rLengthWithPadding)); } \
    };
__KS_ROWS_PARA(LayerNormPara)
__KS_ROWS_PARA(NormalizePara)
#undef __KS_ROWS_PARA

/** The vendor has only the format ND. */
struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
    bool isInplace;

    constexpr WelfordUpdateConfig(bool copiesRest) : isInplace(copiesRest) {}
    auto __fields() const { return __ks::recordOf(__KS_NAMED(isInplace)); }
};
constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;

    auto __fields() const { return __ks::listOf(rnLength, abLength, abComputeLength, nRec); }
};

struct WelfordFinalizeConfig {
    bool isCorrection;

    constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}
    auto __fields() const { return __ks::recordOf(__KS_NAMED(isCorrection)); }
};
constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec, rRecWithCorrection;

    auto __fields() const { return __ks::listOf(rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength, abRec, rRec); }
};

template <typename T1 = void, typename T2 = void, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
inline bool AdjustSoftMaxRes(__ks::Local softMaxRes, __ks::Local max, uint32_t from, __ks::Scalar to, const SoftMaxShapeInfo& shape)
{
    return __ks::call("AdjustSoftMaxRes", __ks::listOf(), softMaxRes, max, from, to,
        __ks::listOf(shape.srcM, shape.srcK, shape.oriSrcM, shape.oriSrcK), __ks::recordOf(__KS_NAMED(isDataFormatNZ), __KS_NAMED(stepSizeMode)));
}

/** The kernel's own form of the host's function. It has to be `constexpr`, so it cannot ask TypeScript. */
constexpr tiling::SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t dataSize, uint32_t statisticSize,
    uint32_t bytes, bool = false, bool isBasicBlock = false, bool isDataFormatNZ = false, bool isFlashOutputBrc = false)
{
    const uint32_t m = shape.srcM, k = shape.srcK, block = 32 / statisticSize, unit = isFlashOutputBrc ? 32 / dataSize : 8;
    const bool isBasic = isBasicBlock && !isDataFormatNZ && k % 64 == 0 && m % 8 == 0;
    const uint32_t perRow = isDataFormatNZ ? 48 + k : block + 64 + (dataSize == 2 ? k + (isBasic ? 0 : block) : 0);
    uint32_t split = bytes / 4 / perRow < m ? bytes / 4 / perRow : m;
    if (isBasic && split > 8) {
        for (split -= split % 8; m % split != 0;) split -= 8;
        while (split * k >= 256 * 64) split /= 2;
    }
    if (split < m && split > unit) split -= split % unit;
    const uint32_t tail = m % split;
    return {m, k, m * k, m, block, m * block, split, k, split * k, split, block, split * block, m / split, tail, tail * k, tail * block};
}

}

namespace __ks {

/** A call that is given no shape takes its source's, or else its config's with the tiling's padding. */
template <typename Tiling>
AscendC::SoftMaxShapeInfo softMaxShape(const Local& src, const Tiling& tiling, AscendC::SoftMaxShapeInfo shape, const AscendC::SoftmaxConfig& config)
{
    if (shape.srcM == 0 || shape.srcK == 0) shape = src.__shape.__matrix();
    if (shape.srcK == 0 && config.oriSrcK != 0) shape = {tiling.srcM, tiling.srcK, config.oriSrcM, config.oriSrcK};
    if (shape.srcK == 0) call("noShape");
    return shape;
}

template <typename Tiling>
List<7> softMaxRows(const Local& src, const Tiling& tiling, const AscendC::SoftMaxShapeInfo& given, const AscendC::SoftmaxConfig& config = {true})
{
    const auto [m, k, oriM, oriK] = softMaxShape(src, tiling, given, config);
    return listOf(m, k, oriM, oriK, tiling.splitM, tiling.srcM, tiling.srcK);
}

inline List<10> softMaxParams(const Local& src, const AscendC::tiling::SoftMaxTiling& tiling, const AscendC::SoftMaxParams& params)
{
    const auto [m, k, oriM, oriK] = softMaxShape(src, tiling, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK}, {true});
    return listOf(m, k, oriM, oriK, params.loopCnt, params.splitMeanCnt, params.alpha, tiling.splitM, tiling.srcM, tiling.srcK);
}

}
