// The structs of the calls that pick elements, and GatherMask, which gives a count back through a reference.
#pragma once

namespace AscendC {

struct GatherRepeatParams {
    uint8_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;

    constexpr GatherRepeatParams() = default;
    constexpr GatherRepeatParams(uint8_t dstBlk, uint8_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}
    auto __fields() const { return __ks::listOf(dstBlkStride, dstRepStride); }
};

struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;

    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
        : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat) {}
    auto __fields() const { return __ks::listOf(src0BlockStride, repeatTimes, src0RepeatStride, src1RepeatStride); }
};

template <typename T = void, typename U = void>
inline void GatherMask(__ks::Local dst, __ks::Local src0, __ks::Local src1Pattern, bool reduceMode, uint32_t mask,
    const GatherMaskParams& params, uint64_t& rsvdCnt)
{
    rsvdCnt = __ks::call("GatherMask", __ks::listOf(), dst, src0, src1Pattern, reduceMode, mask, params.__fields());
}

template <typename T = void>
inline void GatherMask(__ks::Local dst, __ks::Local src0, uint8_t src1Pattern, bool reduceMode, uint32_t mask,
    const GatherMaskParams& params, uint64_t& rsvdCnt)
{
    rsvdCnt = __ks::call("GatherMask", __ks::listOf(), dst, src0, src1Pattern, reduceMode, mask, params.__fields());
}

}
