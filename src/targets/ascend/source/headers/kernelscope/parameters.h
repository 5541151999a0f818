// The vendor's parameter structs, with its widths and defaults, and the types that carry other arguments to the simulator.
#pragma once
#include "kernel_tiling/kernel_tiling.h"
#include "kernelscope/data_format.h"

namespace __ks {

/** It holds its items until the end of the statement that makes the call. */
template <size_t count>
struct List {
    Argument items[count + 1];
    operator Argument() const { return list(items, count); }
};

template <typename... A>
inline List<sizeof...(A)> listOf(const A&... items) { return {{Argument(items)...}}; }

/** Arrives as an object. Like a List, it holds its items until the end of the statement that makes the call. */
template <size_t fields>
struct Record {
    Argument pairs[2 * fields + 1];
    operator Argument() const { return record(pairs, fields); }
};

/** Each field's name, and then its value. */
template <typename... A>
inline Record<sizeof...(A) / 2> recordOf(const A&... pairs) { return {{Argument(pairs)...}}; }

/** A field for `recordOf`. */
#define __KS_NAMED(name) #name, __ks::named(name)

/** A template flag that is no enum stands for itself, and a struct for its fields. */
template <typename T>
constexpr auto named(T value)
{
    if constexpr (std::is_class_v<T>) return value.__fields();
    else return value;
}

/** A value for the data, in the type that it was written in. The simulator converts it to the tensor's. */
struct Scalar {
    Argument value;
    /** Its bits and their number, if it is a half or a float. */
    Argument bits[2];

    Scalar() = default;
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, double>>>
    Scalar(T number)
    {
        if constexpr (std::is_integral_v<T>) value = Argument(+number);
        else value = Argument(static_cast<double>(number));
        if constexpr (std::is_same_v<T, float>) bits[0] = __builtin_bit_cast(int32_t, number), bits[1] = 32;
        if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>) bits[0] = __builtin_bit_cast(int16_t, number), bits[1] = 16;
    }
    operator Argument() const { return value; }

    /** A fill may use a NaN as a pattern of bits, which a JavaScript number would lose. */
    Argument exactly() const { return bits[1].tag != Tag::Nothing && value.real != value.real ? list(bits, 2) : value; }
};

/** A count of lanes, or words with a bit for each. */
struct Mask {
    /** The first tells the list from others. */
    Argument items[3] = {"mask"};
    uint32_t wordCount = 0;

    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, int64_t> || std::is_convertible_v<T, const uint64_t*>>>
    Mask(const T& mask)
    {
        if constexpr (std::is_convertible_v<T, int64_t>) items[1] = static_cast<int64_t>(mask);
        else for (; wordCount < (std::extent_v<T> == 1 ? 1 : 2); wordCount++) items[1 + wordCount] = mask[wordCount];
    }
    operator Argument() const { return wordCount > 0 ? list(items, 1 + wordCount) : items[1]; }
};

/** A ReduceOrder that may be left out. */
struct Order {
    const char* name = nullptr;

    Order() = default;
    Order(AscendC::ReduceOrder order) : name(named(order)) {}
    operator Argument() const { return name; }
};

/** The two axes that a library reduction takes. */
struct Shape : List<2> {
    Shape(const uint32_t* axes) : List(listOf(axes[0], axes[1])) {}
};

}

namespace AscendC {

using QuePosition = TPosition;
using TEventID = int8_t;

enum class CacheMode { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_LAST = 2, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

namespace Pattern::Reduce {
struct AR { static constexpr const char* name = "AR"; };
struct RA { static constexpr const char* name = "RA"; };
}

struct UnaryRepeatParams {
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;

    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep) {}
    auto __fields() const { return __ks::listOf(dstBlkStride, srcBlkStride, dstRepStride, srcRepStride); }
};

struct BinaryRepeatParams {
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1, dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;

    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep, uint8_t src1Rep)
        : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk), dstRepStride(dstRep), src0RepStride(src0Rep),
          src1RepStride(src1Rep) {}
    auto __fields() const { return __ks::listOf(dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride); }
};

struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1, dstRepStride = 8;

    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(uint16_t dstBlk, uint16_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}
    auto __fields() const { return __ks::listOf(dstBlkStride, dstRepStride); }
};

struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0;
    union { uint16_t srcGap = 0, srcStride; };
    union { uint16_t dstGap = 0, dstStride; };

    constexpr DataCopyParams() = default;
    constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t src, uint16_t dst)
        : blockCount(count), blockLen(length), srcGap(src), dstGap(dst) {}
    auto __fields() const { return __ks::listOf(blockCount, blockLen, srcGap, dstGap); }
};

struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    /** They are uint32_t on all chips but the 950, which takes a negative one. */
    int64_t srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;

    constexpr DataCopyExtParams() = default;
    constexpr DataCopyExtParams(uint16_t count, uint32_t length, int64_t src, int64_t dst, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(src), dstStride(dst), rsv(reserved) {}
    auto __fields() const { return __ks::listOf(blockCount, blockLen, srcStride, dstStride); }
};

template <typename T>
struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};

    constexpr DataCopyPadExtParams() = default;
    constexpr DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
};

/** Its value is the bits of an element. */
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct SliceInfo {
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

/** What a LocalTensor can be told of its shape. Only SoftMax reads it, as rows and columns. */
struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[8] = {}, originalShape[8] = {};
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() = default;
    ShapeInfo(uint8_t axes, const uint32_t sizes[], DataFormat format = DataFormat::ND) : ShapeInfo(axes, sizes, axes, sizes, format) {}
    ShapeInfo(uint8_t axes, const uint32_t sizes[], uint8_t originalAxes, const uint32_t originalSizes[], DataFormat format)
        : shapeDim(__ks::least(axes, 8)), originalShapeDim(__ks::least(originalAxes, 8)), dataFormat(format)
    {
        __builtin_memcpy(shape, sizes, shapeDim * sizeof(uint32_t));
        __builtin_memcpy(originalShape, originalSizes, originalShapeDim * sizeof(uint32_t));
    }

    /** Zeros if it has no axes. */
    SoftMaxShapeInfo __matrix() const
    {
        if (shapeDim == 0 || originalShapeDim == 0) return {};
        if (dataFormat == DataFormat::NZ) __ks::lacks("SoftMax of a tensor in the format NZ is not modelled in Kernelscope.");
        return {rows(shapeDim, shape), shape[shapeDim - 1], rows(originalShapeDim, originalShape), originalShape[originalShapeDim - 1]};
    }

private:
    static uint32_t rows(uint8_t axes, const uint32_t sizes[]) { return axes > 1 ? sizes[axes - 2] * rows(axes - 1, sizes) : 1; }
};

}
