// The host's tiling classes for Matmul. Each stands for an object of `matmul/tiling-calls.ts`. The search behind
// GetTiling is Kernelscope's own, and may choose otherwise than the vendor's.
#pragma once
#include "kernelscope/library_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4, C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

enum class DataType : int32_t {
    DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT32 = 8,
    DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12, DT_BF16 = 27, DT_UNDEFINED = 28, DT_INT4 = 29,
    DT_BFLOAT16 = 33, DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX,
};
enum class TPosition : int32_t { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX };
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;

    MatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
        MatrixTraverse order = MatrixTraverse::NOSET, bool convertsInUb = false)
        : mmConfigType(type), enableL1CacheUB(cachesUb), scheduleType(schedule), traverse(order), enVecND2NZ(convertsInUb) {}
};

/** It tiles for the device of the run, whichever platform it is given. */
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() = default;
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&) {}
    explicit MatmulApiTilingBase(const PlatformInfo& platform) { SetBufferSpace(sizeOrAll(platform.l1Size), sizeOrAll(platform.l0CSize), sizeOrAll(platform.ubSize)); }

    int32_t SetAType(TPosition at, CubeFormat format, DataType type, bool isTrans = false) { return setType("SetAType", at, format, inputType = type, transposesA = isTrans); }
    int32_t SetBType(TPosition at, CubeFormat format, DataType type, bool isTrans = false) { return setType("SetBType", at, format, type, transposesB = isTrans); }
    int32_t SetCType(TPosition at, CubeFormat format, DataType type) { return setType("SetCType", at, format, type, false); }
    int32_t SetBiasType(TPosition at, CubeFormat format, DataType type) { return setType("SetBiasType", at, format, type, false); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return set("SetOrgShape", m, n, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) { return set("SetOrgShape", m, n, ka, kb); }
    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set("SetShape", m, n, k); }
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return set("SetALayout", b, s, n, g, d); }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return set("SetBLayout", b, s, n, g, d); }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return set("SetCLayout", b, s, n, g, d); }
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) { return set("SetBatchInfoForNormal", batchA, batchB, m, n, k); }
    int32_t SetBatchNum(int32_t batch) { return set("SetBatchNum", batch); }
    int32_t EnableBias(bool isBias = false) { return set("EnableBias", isBias); }
    int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return set("SetFixSplit", m, n, k); }
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t biasTable = -1) { return set("SetBufferSpace", l1, l0c, ub, biasTable); }
    int32_t SetTraverse(MatrixTraverse order) { return set("SetTraverse", order == MatrixTraverse::FIRSTM ? "FIRSTM" : order == MatrixTraverse::FIRSTN ? "FIRSTN" : "NOSET"); }
    void SetMatmulConfigParams(const MatmulConfigParams& params) { if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse); }
    template <typename... Rest>
    void SetMatmulConfigParams(int32_t type = 1, Rest... rest) { SetMatmulConfigParams(MatmulConfigParams(type, rest...)); }

    // The search needs none of these. The manual says that the vendor's ignores the last two as well.
    int32_t SetDequantType(DequantType) { return 0; }
    int32_t SetMadType(MatrixMadType type) { return type == MatrixMadType::MXMODE ? __KS_NOT_MODELLED("MxMatmul") : 0; }
    int32_t SetSparse(bool isSparse = false) { return isSparse ? __KS_NOT_MODELLED("A sparse Matmul") : 0; }
    bool EnableL1BankConflictOptimise() { return false; }
    int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) { return 0; }
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

    /** Either struct of that name. */
    template <typename Tiling>
    int64_t GetTiling(Tiling& tiling)
    {
        if (!__ks::call("matmulTiling.search", handle)) return -1;
#define __KS_FIELD(name) found.name = tiling.name = __ks::call("matmulTiling.field", #name);
        __KS_CUBE_TILING(__KS_FIELD)
#undef __KS_FIELD
#ifndef __KS_OPERATOR_HOST__
        __ks::call("matmul.noteTiling", static_cast<const void*>(&found), static_cast<int32_t>(inputType), transposesA, transposesB);
#endif
        return 0;
    }

    int32_t GetBaseM() const { return found.baseM; }
    int32_t GetBaseN() const { return found.baseN; }
    int32_t GetBaseK() const { return found.baseK; }

protected:
    /** Each setter gives a new handle, so that a copy of this object goes its own way. */
    template <typename... A>
    int32_t set(const char* setter, const A&... arguments)
    {
        const int32_t next = __ks::call("matmulTiling.set", handle, setter, arguments...);
        return next < 0 ? -1 : (handle = next, 0);
    }

    int32_t coreCounts(int32_t& all, int32_t& alongM, int32_t& alongN) const
    {
        if (found.usedCoreNum == 0) return -1;
        all = found.usedCoreNum;
        alongM = (found.M + found.singleCoreM - 1) / found.singleCoreM;
        alongN = (found.N + found.singleCoreN - 1) / found.singleCoreN;
        return 0;
    }

    AscendC::tiling::TCubeTiling found;

private:
    static int32_t sizeOrAll(uint64_t bytes) { return bytes == 0 ? -1 : bytes; }
    int32_t setType(const char* setter, TPosition at, CubeFormat format, DataType type, bool isTrans)
    {
        return set(setter, static_cast<int32_t>(at), static_cast<int32_t>(format), static_cast<int32_t>(type), isTrans);
    }

    int32_t handle = 0;
    DataType inputType = DataType::DT_FLOAT;
    bool transposesA = false, transposesB = false;
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t cores) { return set("SetDim", cores); }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return set("SetSingleShape", m, n, k); }
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1, int32_t minK = -1)
    {
        return set("SetSingleRange", maxM, maxN, maxK, minM, minN, minK);
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return set("SetAlignSplit", m, n, k); }
    void EnableMultiCoreSplitK(bool splitsK) { set("EnableMultiCoreSplitK", splitsK); }
    void SetSplitK(bool splitsK) { EnableMultiCoreSplitK(splitsK); }

    int32_t GetCoreNum(int32_t& all, int32_t& alongM, int32_t& alongN) const { return coreCounts(all, alongM, alongN); }
    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const
    {
        m = found.singleCoreM, n = found.singleCoreN, k = found.singleCoreK;
        return found.usedCoreNum == 0 ? -1 : 0;
    }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t GetCoreNum(int32_t& all, int32_t& alongM, int32_t& alongN, int32_t& batchesM, int32_t& batchesN) const
    {
        batchesM = batchesN = 1;
        return coreCounts(all, alongM, alongN);
    }
};

}

/** What a tiling takes of each memory. */
template <typename Tiling>
int32_t MatmulGetTmpBufSize(const Tiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes)
{
    sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
    return 0;
}
#define MatmulGetTmpBufSizeV2 MatmulGetTmpBufSize
#define MultiCoreMatmulGetTmpBufSize MatmulGetTmpBufSize
#define MultiCoreMatmulGetTmpBufSizeV2 MatmulGetTmpBufSize
#define BatchMatmulGetTmpBufSize MatmulGetTmpBufSize
#define BatchMatmulGetTmpBufSizeV2 MatmulGetTmpBufSize
