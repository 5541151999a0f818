// Constants, traits and functions that run on the scalar unit and need nothing of the simulator.
#pragma once

namespace __ks {

template <typename A, typename B>
constexpr auto least(A a, B b) { return b < a ? b : a; }
template <typename A, typename B>
constexpr auto greatest(A a, B b) { return a < b ? b : a; }
template <typename T>
constexpr T magnitude(T value) { return value <= 0 ? T(0) - value : value; }
template <typename T>
inline T root(T value) { return sizeof(T) <= 4 && !std::is_integral_v<T> ? T(__builtin_sqrtf(value)) : T(__builtin_sqrt(value)); }

/** The compiler's own functions. They take packs, so that any other function of the same name is preferred. */
namespace builtins {
template <typename... T>
constexpr auto min(T... pair) -> decltype(least(pair...)) { return least(pair...); }
template <typename... T>
constexpr auto max(T... pair) -> decltype(greatest(pair...)) { return greatest(pair...); }
/** A struct from its bytes, at compile time too. */
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes)
{
    struct { uint8_t each[sizeof(T)]; } copy{};
    for (size_t i = 0; i < sizeof(T); i++) copy.each[i] = bytes[i];
    return __builtin_bit_cast(T, copy);
}
template <typename... T>
constexpr auto abs(T... value) -> decltype(magnitude(value...)) { return magnitude(value...); }
template <typename... T>
inline auto sqrt(T... value) -> decltype(root(value...)) { return root(value...); }
}

}

using namespace __ks::builtins;

namespace AscendC {

using ::printf;

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t ONE_BLK_HALF_NUM = 16;
constexpr int32_t ONE_BLK_FLOAT_NUM = 8;
constexpr int32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr int32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr int32_t K_MAX_DIM = 8;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr uint64_t FULL_MASK = UINT64_MAX;

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

template <typename A, typename B>
struct IsSameType : std::is_same<A, B> {};
template <typename T, typename... Others>
constexpr bool SupportType() { return (std::is_same_v<T, Others> || ...); }
template <bool condition, typename A, typename B>
struct Conditional : std::conditional<condition, A, B> {};

namespace Std {
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference, std::add_lvalue_reference_t,
    std::add_pointer, std::add_pointer_t, std::add_rvalue_reference, std::add_rvalue_reference_t, std::add_volatile,
    std::add_volatile_t, std::bool_constant, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t,
    std::false_type, std::integral_constant, std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v,
    std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v,
    std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_void,
    std::is_void_v, std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_pointer,
    std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t,
    std::true_type;
using __ks::builtins::abs, __ks::builtins::max, __ks::builtins::min, __ks::builtins::sqrt;

template <typename T>
constexpr bool is_floating_point_v = std::is_floating_point_v<T> || std::is_same_v<std::remove_cv_t<T>, half>;
template <typename T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
}

}
