// The structs and hand-written forms of the mask registers, and the calls that read and set other registers of the vector unit.
#pragma once

namespace __ks {

/** The element type has no effect on the register. */
template <typename... Mask>
inline void setVectorMask(AscendC::MaskMode mode, Mask... mask) { call("SetVectorMask", listOf(), "uint8", mask..., recordOf(__KS_NAMED(mode))); }

/** The value and the index arrive as bits, whether the caller takes them as T or as uint32_t. */
template <typename T, typename Result>
inline void readExtreme(const char* name, Result& value, Result& index)
{
    const T extreme = static_cast<T>(static_cast<float>(static_cast<double>(call("extremeField", name, dtypeOf<T>(), "maxMinValue"))));
    const uint32_t place = call("extremeField", name, dtypeOf<T>(), "maxMinIndex");
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &extreme, sizeof(T));
    __builtin_memcpy(&value, &bits, sizeof(Result));
    __builtin_memcpy(&index, &place, sizeof(Result));
}

}

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

template <typename T, MaskMode mode = MaskMode::NORMAL>
inline void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) { __ks::setVectorMask(mode, maskHigh, maskLow); }
template <typename T, MaskMode mode = MaskMode::NORMAL>
inline void SetVectorMask(int32_t len) { __ks::setVectorMask(mode, len); }

/** The vendor's own operators set the mask through this inner class. */
struct AscendCUtils {
    template <typename T, bool isSetMask = true>
    static void SetMask(uint64_t maskHigh, uint64_t maskLow) { if (isSetMask) SetVectorMask<T>(maskHigh, maskLow); }
    template <typename T, bool isSetMask = true>
    static void SetMask(int32_t len) { if (isSetMask) SetVectorMask<T>(len); }
    template <typename T>
    static void SetMaskCount() { __ks::call("SetMaskCount", __ks::listOf()); }
    template <typename T>
    static void SetMaskNorm() { __ks::call("SetMaskNorm", __ks::listOf()); }
    static void ResetMask() { __ks::call("ResetMask", __ks::listOf()); }
    static void SetOverflow(uint64_t givesInfinities) { __ks::call("SetOverflow", givesInfinities != 0); }
};

template <typename T, TPosition = TPosition::MAX>
inline void SetPadValue(T paddingValue) { __ks::call("SetPadValue", __ks::listOf(), __ks::dtypeOf<T>(), __ks::Scalar(paddingValue)); }

// Each has a newer name and an older one.
#define __KS_REDUCTION_REGISTERS(Sum, Extreme) \
    template <typename T> \
    inline T Sum() { return static_cast<T>(static_cast<float>(static_cast<double>(__ks::call(#Sum, __ks::listOf(), __ks::dtypeOf<T>())))); } \
    template <typename T = void, typename Result> \
    inline void Extreme(Result& value, Result& index) \
    { \
        __ks::readExtreme<std::conditional_t<std::is_void_v<T>, Result, T>>(#Extreme, value, index); \
    } \
    template <typename T = void, typename Result> \
    inline void Extreme(Result& value) \
    { \
        Result index; \
        Extreme<T>(value, index); \
    }
__KS_REDUCTION_REGISTERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
__KS_REDUCTION_REGISTERS(GetAccVal, GetReduceMaxMinCount)
#undef __KS_REDUCTION_REGISTERS

template <typename T = void>
inline void DataCopy(__ks::TensorValue dst, __ks::TensorValue src, const SliceInfo dstSliceInfo[], const SliceInfo srcSliceInfo[], uint32_t dimValue = 1)
{
    constexpr uint32_t FIELDS = 5, MOST_AXES = 8;
    __ks::Argument fields[2][FIELDS * MOST_AXES];
    const uint32_t axes = __ks::least(dimValue, MOST_AXES);
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t axis = 0, at = 0; axis < axes; axis++) {
            const SliceInfo& slice = (side == 0 ? dstSliceInfo : srcSliceInfo)[axis];
            const uint32_t values[] = {slice.startIndex, slice.endIndex, slice.stride, slice.burstLen, slice.shapeValue};
            for (const uint32_t value : values) fields[side][at++] = value;
        }
    }
    __ks::call("copySlices", dst, src, __ks::list(fields[0], FIELDS * axes), __ks::list(fields[1], FIELDS * axes), dimValue);
}

struct Nz2NdParamsFull {
    uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0, dstNdMatrixStride = 1;

    constexpr Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrix, uint16_t srcStrip, uint16_t dstRow, uint16_t dstMatrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrix), srcNStride(srcStrip), dstDStride(dstRow),
          dstNdMatrixStride(dstMatrix) {}
};

template <typename T = void>
inline void DataCopy(__ks::Global dst, __ks::Local src, const Nz2NdParamsFull& p)
{
    __ks::call("copyNzOut", dst, src, __ks::listOf(p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride, p.srcNStride, p.dstDStride, p.dstNdMatrixStride));
}

struct CopyRepeatParams {
    uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;

    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
        : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}
    auto __fields() const { return __ks::listOf(dstStride, srcStride, dstRepeatSize, srcRepeatSize); }
};

}

namespace __ks::builtins {

inline void set_mask_count() { call("SetMaskCount", listOf()); }
inline void set_mask_norm() { call("SetMaskNorm", listOf()); }
inline void set_vector_mask(uint64_t high, uint64_t low) { setVectorMask(AscendC::MaskMode::NORMAL, high, low); }

}
