// The structs and hand-written forms of the library's quantisation calls and filters.
#pragma once

namespace __ks {

/** `size` takes the place of the tensor's own, unless it is 0. */
inline Local sized(const Local& tensor, uint32_t size)
{
    return size > 0 ? AscendC::LocalTensor<uint8_t>::__from(call("SetSize", tensor, size)) : tensor;
}

struct MaskShape {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
    auto __fields() const { return listOf(firstAxis, srcLastAxis, maskLastAxis); }
};

}

namespace AscendC {

struct DropOutShapeInfo : __ks::MaskShape {};
struct SelectWithBytesMaskShapeInfo : __ks::MaskShape {};

struct DequantParams {
    uint32_t m, n, calCount;
    auto __fields() const { return __ks::listOf(m, n, calCount); }
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;

    auto __orShapeOf(const __ks::Local& scale) const
    {
        const uint32_t none[2] = {};
        const uint32_t* own = scale.__shape.shapeDim == 2 ? scale.__shape.shape : none;
        return __ks::listOf(offsetHeight, offsetWidth, scaleHeight ? scaleHeight : own[0], scaleWidth ? scaleWidth : own[1]);
    }
};

/** Sizes that are known at compile time. A 0 leaves the tensor's own. */
struct AscendQuantConfig {
    uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {};

/** One form for all, since only the element types tell them apart. */
template <typename T = void, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, typename... Rest>
inline void AscendQuant(__ks::Local dst, __ks::Local src, const Rest&... rest)
{
    const auto passed = [](const auto& argument) {
        using Type = std::decay_t<decltype(argument)>;
        if constexpr (std::is_same_v<Type, LocalTensor<uint8_t>>) return __ks::sized(argument, config.workLocalSize);
        else if constexpr (std::is_base_of_v<__ks::Local, Type>) return __ks::sized(argument, config.scaleCount);
        else return __ks::Scalar(argument);
    };
    __ks::call("AscendQuant", __ks::listOf(), dst, __ks::sized(src, config.calcCount), passed(rest)...);
}

}
