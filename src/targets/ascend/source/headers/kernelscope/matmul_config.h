// How a Matmul is described at compile time: its matrices' types, its switches, and a tiling that is a constant.
#pragma once

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class DecompressionMode { DECOMP_NONE };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t { ITERATE_MODE_NORMAL = 1, ITERATE_MODE_ALL = 2, ITERATE_MODE_BATCH = 4, ITERATE_MODE_N_BATCH = 8, ITERATE_MODE_DEFAULT = 255 };

/** The fields are in the vendor's order, for brace lists. `matmul.h` passes on those that matter here. */
struct MatmulConfig {
    bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
    uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
    bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false, enableInit = true;
    BatchMode batchMode = BatchMode::NONE;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true;
    bool enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
    bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false, isCO1Shared = false;
    uint32_t sharedCO1BufferSize = 64 * 1024;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
    BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true, IterateOrder iterateOrder = IterateOrder::UNDEF,
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true, bool enableMixDualMaster = false,
    BatchOutMode bmmOutMode = SINGLE_BATCH)
{
    MatmulConfig c;
    c.doNorm = true, c.intrinsicsCheck = intrinsicsLimit, c.isNBatch = batchLoop, c.enVecND2NZ = isVecND2NZ, c.batchMode = bmmMode;
    c.enableReuse = isMsgReuse, c.iterateOrder = iterateOrder, c.scheduleType = scheduleType, c.enUnitFlag = enUnitFlag;
    c.enableMixDualMaster = enableMixDualMaster, c.bmmOutMode = bmmOutMode;
    return c;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false, bool enUnitFlag = false,
    bool isMsgReuse = true, bool enableUBReuse = true, bool enableL1CacheUB = false, bool enableMixDualMaster = false,
    bool enableKdimReorderLoad = false, bool enableL1BankConflictOptimise = false)
{
    auto c = GetNormalConfig(intrinsicsLimit, batchLoop, isVecND2NZ, BatchMode::NONE, isMsgReuse);
    c.doNorm = false, c.doMultiDataLoad = true, c.doMTE2Preload = doMTE2Preload, c.isPerTensor = isPerTensor;
    c.hasAntiQuantOffset = hasAntiQuantOffset, c.enUnitFlag = enUnitFlag, c.enableUBReuse = enableUBReuse;
    c.enableL1CacheUB = enableL1CacheUB, c.enableMixDualMaster = enableMixDualMaster;
    c.enableKdimReorderLoad = enableKdimReorderLoad, c.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
    return c;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false)
{
    auto c = GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
    c.doMultiDataLoad = false, c.doSpecialMDL = true;
    return c;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
    bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1)
{
    auto c = GetNormalConfig(intrinsicsLimit, batchLoop, false, bmmMode);
    c.doNorm = c.enUnitFlag = false, c.doBasicBlock = true, c.basicM = basicM, c.basicN = basicN, c.basicK = basicK;
    return c;
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
    BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isDoubleCache = false, bool enUnitFlag = true)
{
    auto c = GetNormalConfig(intrinsicsLimit, batchLoop, isVecND2NZ, bmmMode);
    c.doNorm = false, c.doIBShareNorm = true, c.enableDoubleCache = isDoubleCache, c.enUnitFlag = enUnitFlag;
    return c;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

// GetMMConfig takes any of these, in any order.

struct MatmulShapeParams {
    uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;

    constexpr void __applyTo(MatmulConfig& c) const
    {
        c.singleCoreM = singleCoreM, c.singleCoreN = singleCoreN, c.singleCoreK = singleCoreK;
        c.basicM = basicM, c.basicN = basicN, c.basicK = basicK;
    }
};

struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;

    constexpr void __applyTo(MatmulConfig& c) const { c.isPerTensor = isPerTensor, c.hasAntiQuantOffset = hasAntiQuantOffset; }
};

struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;

    constexpr void __applyTo(MatmulConfig& c) const { c.isNBatch = isNBatch, c.batchMode = batchMode, c.isBiasBatch = isBiasBatch, c.bmmOutMode = bmmOutMode; }
};

struct MatmulBiasParams {
    bool enableSetBias = true;

    constexpr void __applyTo(MatmulConfig& c) const { c.enableSetBias = enableSetBias; }
};

struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse, isPartialOutput = false, isA2B2Shared = false, isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false, enableL1BankConflictOptimise = false, enableRelu = false;

    constexpr void __applyTo(MatmulConfig& c) const
    {
        c.intrinsicsCheck = intrinsicsCheck, c.enVecND2NZ = enVecND2NZ, c.enableDoubleCache = enableDoubleCache;
        c.enableL1CacheUB = enableL1CacheUB, c.doMTE2Preload = doMTE2Preload, c.iterateOrder = iterateOrder;
        c.scheduleType = scheduleType, c.enableReuse = enableReuse, c.enableUBReuse = enableUBReuse;
        c.isPartialOutput = isPartialOutput, c.isA2B2Shared = isA2B2Shared, c.isEnableChannelSplit = isEnableChannelSplit;
        c.enableKdimReorderLoad = enableKdimReorderLoad, c.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
        c.enableRelu = enableRelu;
    }
};

template <MatmulConfigMode mode, typename... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params)
{
    using Mode = MatmulConfigMode;
    auto c = mode == Mode::CONFIG_NORM ? CFG_NORM : mode == Mode::CONFIG_MDL ? CFG_MDL : mode == Mode::CONFIG_IBSHARE ? CFG_IBSHARE_NORM : GetSpecialMDLConfig();
    (params.__applyTo(c), ...);
    return c;
}

/** A field that is -1 comes from the tiling that the kernel is given as it runs. */
struct MatmulApiStaticTiling {
#define __KS_FIELD(name) int32_t name = -1;
    __KS_CUBE_TILING(__KS_FIELD)
#undef __KS_FIELD
    MatmulConfig cfg = CFG_NORM;
};

struct MatrixOffset {
    int32_t offset, row, col, height, width;
};

namespace AscendC {

template <TPosition position, CubeFormat storage, typename Element, bool mayTranspose = false,
    LayoutMode batchLayout = LayoutMode::NONE, bool isShared = false>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = position;
    static constexpr CubeFormat format = storage;
    static constexpr bool isTrans = mayTranspose, ibShare = isShared;
    static constexpr LayoutMode layout = batchLayout;
    /** Names a kind of matrix that is refused. */
    static constexpr const char* __lacking = nullptr;
};

template <TPosition position, TPosition indexPosition, CubeFormat storage, typename Element, bool mayTranspose = false,
    LayoutMode batchLayout = LayoutMode::NONE, bool isShared = false>
struct SparseMatmulType : MatmulType<position, storage, Element, mayTranspose, batchLayout, isShared> {
    static constexpr const char* __lacking = "A sparse Matmul is part of Ascend C, and is not modelled in Kernelscope.";
};

/** Its two parameters have types of their own, so that a kernel's own Ceil is preferred. */
template <typename A, typename B, typename = std::enable_if_t<std::is_integral_v<A> && std::is_same_v<A, B>>>
constexpr A Ceil(A a, B b) { return (a + b - 1) / b; }
template <typename A, typename B, typename = std::enable_if_t<std::is_integral_v<A> && std::is_same_v<A, B>>>
constexpr A CeilAlign(A a, B b) { return Ceil(a, b) * b; }

/** The type of the sums. */
template <typename T>
struct GetMmDstType {
    using Type = std::conditional_t<(__ks::bitsOf<T> <= 8), int32_t, float>;
};

namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1, L1_SIZE = 512 * 1024;
}

/** The choice of steps is Kernelscope's own: the longest along k with which L1 holds two of each operand. */
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1Size = Impl::L1_SIZE)
{
    MatmulApiStaticTiling t;
    t.cfg = config;
    if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return t;
    constexpr int32_t l0Size = 64 * 1024;
    t.baseM = config.basicM, t.baseN = config.basicN, t.baseK = config.basicK, t.isBias = config.enableSetBias;
    const int32_t tileA = t.baseM * t.baseK * __ks::bitsOf<typename A::T> / 8, tileB = t.baseN * t.baseK * __ks::bitsOf<typename B::T> / 8;
    t.dbL0A = 2 * tileA <= l0Size ? 2 : 1, t.dbL0B = 2 * tileB <= l0Size ? 2 : 1;
    if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return t;

    t.M = t.singleCoreM = config.singleCoreM, t.N = t.singleCoreN = config.singleCoreN, t.Ka = t.Kb = t.singleCoreK = config.singleCoreK;
    const int32_t rowsOfTile = 12 * t.baseN, fitting = (l1Size - rowsOfTile) / (2 * (tileA + tileB)), kTiles = CeilDivision(t.Ka, t.baseK);
    int32_t step = 1;
    while (2 * step <= fitting) step *= 2;
    t.stepM = t.stepN = t.dbL0C = 1, t.stepKa = t.stepKb = kTiles <= fitting ? kTiles : step;
    t.depthA1 = t.depthB1 = (fitting > 0 ? 2 : 1) * t.stepKa;
    t.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;
    return t;
}

}
