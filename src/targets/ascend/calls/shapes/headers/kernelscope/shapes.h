// The structs and hand-written forms of the calls that reduce along an axis, or change a shape.
#pragma once

namespace __ks {

template <int32_t count, typename T>
inline List<count> firstOf(const T* items)
{
    List<count> first;
    for (int32_t i = 0; i < count; i++) first.items[i] = items[i];
    return first;
}

/** The shape that a ConfusionTransposeTiling was made from. Each scene keeps it in other fields. */
struct Scene {
    List<4> shape;
    uint32_t axes = 4;
    Argument stackBufferSize;

    Scene(AscendC::TransposeType type, const AscendC::tiling::ConfusionTransposeTiling& t)
    {
        using Type = AscendC::TransposeType;
        const bool swapsAxes = type == Type::TRANSPOSE_NZ2ND_0213 || type == Type::TRANSPOSE_NZ2NZ_0213;
        shape = listOf(t.param1, t.param2, swapsAxes ? t.param4 : 16 * (type == Type::TRANSPOSE_NZ2NZ_012_WITH_N ? t.param7 : t.param6), t.param3);
        if (swapsAxes && t.param0 > 0) stackBufferSize = t.param6 * 32 / t.param0;
        if (type == Type::TRANSPOSE_ND2ND_ONLY) axes = 2;
    }
    auto __fields() const { return listOf(list(shape.items, axes), stackBufferSize); }
};

}

namespace AscendC {

struct SumParams {
    uint32_t outter = 1, inner, n;
    auto __fields() const { return __ks::listOf(outter, inner, n); }
};

struct MeanParams {
    uint32_t outter = 1, inner, n;
    auto __fields() const { return __ks::listOf(outter, inner, n); }
};

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
    auto __fields() const { return __ks::recordOf(__KS_NAMED(isLastAxis), __KS_NAMED(outputLastRow), __KS_NAMED(algorithm)); }
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

struct PadParams {
    uint16_t leftPad = 0, rightPad = 0;
    int32_t padValue = 0;

    constexpr PadParams() = default;
    constexpr PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}
    auto __fields() const { return __ks::listOf(leftPad, rightPad, padValue); }
};

struct UnPadParams {
    uint16_t leftPad = 0, rightPad = 0;

    constexpr UnPadParams() = default;
    constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}
    auto __fields() const { return __ks::listOf(leftPad, rightPad); }
};

struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
    auto __fields() const { return __ks::listOf(nSize, cSize, hSize, wSize, __ks::named(transposeType)); }
};

struct TransDataTo5HDParams {
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;

    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep, uint16_t srcRep)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRep), srcRepStride(srcRep) {}
    auto __fields() const { return __ks::listOf(dstHighHalf, srcHighHalf, repeatTimes, dstRepStride, srcRepStride); }
};

template <typename T>
inline void TransDataTo5HD(const LocalTensor<T> (&dstList)[16], const LocalTensor<T> (&srcList)[16], const TransDataTo5HDParams& params)
{
    __ks::call("TransDataTo5HD", __ks::firstOf<16>(dstList), __ks::firstOf<16>(srcList), params.__fields());
}

template <typename T>
inline void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList, const TransDataTo5HDParams& params)
{
    __ks::call("TransDataTo5HD", __ks::dtypeOf<T>(), __ks::firstOf<16>(dstList), __ks::firstOf<16>(srcList), params.__fields());
}

template <typename T>
inline void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src, const TransDataTo5HDParams& params)
{
    __ks::call("TransDataTo5HD", __ks::dtypeOf<T>(), dst, src, params.__fields());
}

/** Only as far as TransData needs it, which reads the shape and ignores the strides. */
template <typename Lengths, typename Strides>
struct Layout {
    Lengths shape;
    Strides stride;
};

template <typename... A>
inline auto MakeShape(A... lengths) { return __ks::listOf(lengths...); }
template <typename... A>
inline auto MakeStride(A... strides) { return __ks::listOf(strides...); }
template <typename Lengths, typename Strides>
inline Layout<Lengths, Strides> MakeLayout(const Lengths& shape, const Strides& stride) { return {shape, stride}; }

template <typename T, typename U>
struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

}
