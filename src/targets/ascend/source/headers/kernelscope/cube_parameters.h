// The parameter structs of the cube's calls, with the vendor's widths and defaults. `cube/structs.ts` says what the fields mean.
#pragma once

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;

struct Nd2NzParams {
#if __NPU_ARCH__ == 3510
    using __Wide = uint64_t;
#else
    using __Wide = uint16_t;
#endif
    uint16_t ndNum = 0, nValue = 0;
    __Wide dValue = 0, srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    __Wide dstNzMatrixStride = 0;

    constexpr Nd2NzParams() = default;
    constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, __Wide columns, __Wide srcMatrix, __Wide srcRow, uint16_t dstStrip, uint16_t dstRow, __Wide dstMatrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrix), srcDValue(srcRow), dstNzC0Stride(dstStrip),
          dstNzNStride(dstRow), dstNzMatrixStride(dstMatrix) {}
    auto __fields() const { return __ks::listOf(ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride); }
};

struct Dn2NzParams {
    uint16_t dnNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;

    constexpr Dn2NzParams() = default;
    constexpr Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t srcMatrix, uint64_t srcColumn, uint16_t dstStrip, uint16_t dstRow, uint32_t dstMatrix)
        : dnNum(matrices), nValue(rows), dValue(columns), srcDnMatrixStride(srcMatrix), srcDValue(srcColumn), dstNzC0Stride(dstStrip),
          dstNzNStride(dstRow), dstNzMatrixStride(dstMatrix) {}
    auto __fields() const
    {
        return __ks::recordOf(__KS_NAMED(dnNum), __KS_NAMED(nValue), __KS_NAMED(dValue), __KS_NAMED(srcDnMatrixStride), __KS_NAMED(srcDValue),
            __KS_NAMED(dstNzC0Stride), __KS_NAMED(dstNzNStride), __KS_NAMED(dstNzMatrixStride));
    }
};

struct LoadData2DParams {
    uint16_t startIndex = 0, srcStride = 0, dstGap = 0;
    uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
    bool ifTranspose = false;

    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t stride, uint8_t id, uint16_t gap, bool transposes, uint8_t mode)
        : startIndex(start), srcStride(stride), dstGap(gap), repeatTimes(repeats), sid(id), addrMode(mode), ifTranspose(transposes) {}
    auto __fields() const { return __ks::listOf(startIndex, repeatTimes, srcStride, sid, dstGap, ifTranspose, addrMode); }
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;

    constexpr LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t m, uint16_t k, int32_t src, uint16_t dst, bool transposes, uint8_t id)
        : mStartPosition(mStart), kStartPosition(kStart), mStep(m), kStep(k), srcStride(src), dstStride(dst), ifTranspose(transposes), sid(id) {}
    auto __fields() const { return __ks::listOf(mStartPosition, kStartPosition, mStep, kStep, srcStride, dstStride, ifTranspose, sid); }
};

struct LoadData2dTransposeParams {
    uint16_t startIndex = 0, srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t repeatTimes = 0, addrMode = 0;

    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t stride, uint16_t gap, uint16_t fractalGap, uint8_t mode = 0)
        : startIndex(start), srcStride(stride), dstGap(gap), dstFracGap(fractalGap), repeatTimes(repeats), addrMode(mode) {}
    auto __fields() const { return __ks::listOf(startIndex, repeatTimes, srcStride, dstGap, dstFracGap, addrMode); }
};

template <typename T>
struct LoadData3DParamsV2 {
    uint8_t padList[PAD_SIZE] = {};
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    /** An int4b_t is no number here. */
    std::conditional_t<std::is_same_v<T, int4b_t>, int8_t, T> padValue = 0;
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;

    LoadData3DParamsV2() = default;
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels, uint16_t k, uint16_t m, uint16_t kStart,
        uint16_t mStart, uint8_t stepW, uint8_t stepH, uint8_t tapsW, uint8_t tapsH, uint8_t dilationW, uint8_t dilationH, bool transposes,
        bool smallK, decltype(padValue) padding, bool isWide = false, bool isHigh = false, bool isRight = false)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), channelSize(channels), kExtension(k), mExtension(m),
          kStartPt(kStart), mStartPt(mStart), strideW(stepW), strideH(stepH), filterW(tapsW), filterH(tapsH), dilationFilterW(dilationW),
          dilationFilterH(dilationH), enTranspose(transposes), enSmallK(smallK), padValue(padding), filterSizeW(isWide), filterSizeH(isHigh),
          fMatrixCtrl(isRight) {}

    void __load(const char* call, __ks::Local dst, __ks::Local src, bool isSetFMatrix, bool isSetPadding) const
    {
        __ks::call(call, __ks::listOf(), dst, src,
            __ks::listOf(__ks::listOf(padList[0], padList[1], padList[2], padList[3]), l1H, l1W, channelSize, kExtension, mExtension, kStartPt,
                mStartPt, strideW, strideH, filterW, filterH, dilationFilterW, dilationFilterH, enTranspose, enSmallK, __ks::Scalar(padValue),
                filterSizeW, filterSizeH, fMatrixCtrl),
            __ks::recordOf(__KS_NAMED(isSetFMatrix), __KS_NAMED(isSetPadding)));
    }
};

struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x010101010101;

    constexpr LoadData3DParamsV2Pro() = default;
    constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool smallK, bool isWide, bool isHigh, bool isRight, uint64_t extent, uint64_t filter)
        : channelSize(channels), enTranspose(transposes), enSmallK(smallK), filterSizeW(isWide), filterSizeH(isHigh), fMatrixCtrl(isRight),
          extConfig(extent), filterConfig(filter) {}
    auto __fields() const
    {
        return __ks::recordOf(__KS_NAMED(channelSize), __KS_NAMED(enTranspose), __KS_NAMED(enSmallK), __KS_NAMED(filterSizeW),
            __KS_NAMED(filterSizeH), __KS_NAMED(fMatrixCtrl), __KS_NAMED(extConfig), __KS_NAMED(filterConfig));
    }
};

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
};
/** So the vendor spells it. */
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

struct LoadDataRepeatParam {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0;
    uint16_t dstStride = 0;

    constexpr LoadDataRepeatParam() = default;
    constexpr LoadDataRepeatParam(uint16_t stride, uint8_t times, uint8_t mode, uint16_t dst = 0)
        : repeatStride(stride), repeatTime(times), repeatMode(mode), dstStride(dst) {}
    auto __fields() const { return __ks::listOf(repeatStride, repeatTime, repeatMode, dstStride); }
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

template <typename T>
struct InitConstValueParams {
    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = 0;

    InitConstValueParams() = default;
    InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value) : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
    InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}
    auto __fields() const { return __ks::listOf(repeatTimes, blockNum, dstGap, __ks::Scalar(initValue)); }
};

struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false, cmatrixInitVal = true, kDirectionAlign = false, disableGemv = false, isBias = false;
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;

    constexpr MmadParams() = default;
    constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t terms, uint8_t flag, bool isFromTable, bool isFromZero)
        : m(rows), n(columns), k(terms), unitFlag(flag), cmatrixSource(isFromTable), cmatrixInitVal(isFromZero) {}
    constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t terms, bool adds, int32_t, bool, bool, bool) : m(rows), n(columns), k(terms), isBias(adds) {}
    auto __fields() const { return __ks::listOf(m, n, k, unitFlag, cmatrixSource, cmatrixInitVal, kDirectionAlign, disableGemv, isBias); }
};

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR}, CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

/** What Fixpipe's two structs share. */
struct __FixpipeParams {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};

struct FixpipeParamsV220 : __FixpipeParams {
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;

    constexpr FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t src, uint32_t dst, bool relu) : __FixpipeParams{n, m, src, dst, relu} {}
    constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t src, uint32_t dst, bool relu, QuantMode_t mode, int64_t scale, uint16_t matrices,
        uint16_t srcMatrix, uint16_t dstMatrix, uint8_t flag, bool splits = false)
        : __FixpipeParams{n, m, src, dst, relu, mode, static_cast<uint64_t>(scale), flag, splits}, ndNum(matrices), srcNdStride(srcMatrix), dstNdStride(dstMatrix) {}
    auto __fields() const
    {
        return __ks::listOf(nSize, mSize, srcStride, dstStride, reluEn, __ks::named(quantPre), deqScalar, ndNum, srcNdStride, dstNdStride, unitFlag, isChannelSplit);
    }
};

struct Nz2NdParams {
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;

    constexpr Nz2NdParams() = default;
    constexpr Nz2NdParams(uint16_t matrices, uint16_t src, uint32_t dst) : ndNum(matrices), srcNdStride(src), dstNdStride(dst) {}
    auto __fields() const { return __ks::listOf(ndNum, srcNdStride, dstNdStride); }
};

struct Nz2DnParams {
    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;

    constexpr Nz2DnParams() = default;
    constexpr Nz2DnParams(uint16_t matrices, uint16_t src, uint32_t dst, uint16_t srcRow)
        : dnNum(matrices), srcNzMatrixStride(src), dstDnMatrixStride(dst), srcNzC0Stride(srcRow) {}
    auto __fields() const { return __ks::listOf(dnNum, srcNzMatrixStride, dstDnMatrixStride, srcNzC0Stride); }
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : __FixpipeParams {
    std::conditional_t<format == CO2Layout::COLUMN_MAJOR, Nz2DnParams, Nz2NdParams> params;
    uint8_t dualDstCtl = 0;
    bool subBlockId = false;

    constexpr FixpipeParamsArch3510() = default;
    constexpr FixpipeParamsArch3510(uint16_t n, uint16_t m, uint16_t src, uint32_t dst) : __FixpipeParams{n, m, src, dst} {}
};
template <CO2Layout format = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<format>;

struct DataCopyCO12DstParams {
    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
    uint8_t sid = 0, unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;

    constexpr DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t dst, uint16_t src, QuantMode_t mode, uint8_t relu, bool splits, bool isNd)
        : nSize(n), mSize(m), dstStride(dst), srcStride(src), quantPre(mode), reluPre(relu), channelSplit(splits), nz2ndEn(isNd) {}
    auto __fields() const
    {
        return __ks::recordOf(__KS_NAMED(nSize), __KS_NAMED(mSize), __KS_NAMED(dstStride), __KS_NAMED(srcStride), __KS_NAMED(quantPre), __KS_NAMED(reluPre),
            __KS_NAMED(channelSplit), __KS_NAMED(nz2ndEn), __KS_NAMED(unitFlag), __KS_NAMED(clipReluPre), __KS_NAMED(eltWiseOp));
    }
};

}
