// The structs with which the 950's maths calls choose an algorithm. Only the first of each is modelled.
#pragma once

namespace __ks {

template <typename Config>
inline constexpr Config usual{};

}

namespace AscendC {

#define __KS_CONFIG(Name, usualName, first, second) \
    enum class Name##Algo { first, second }; \
    struct Name##Config { \
        Name##Algo algo = Name##Algo::first; \
        constexpr int32_t __fields() const { return static_cast<int32_t>(algo); } \
    }; \
    inline constexpr Name##Config usualName{};
__KS_CONFIG(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
__KS_CONFIG(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
__KS_CONFIG(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
__KS_CONFIG(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
__KS_CONFIG(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
__KS_CONFIG(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
#undef __KS_CONFIG

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
    constexpr int32_t __fields() const { return static_cast<int32_t>(algo); }
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

}
