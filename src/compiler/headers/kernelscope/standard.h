// What every dialect needs of the standard library, whose `size_t` and `long` are narrower than those in users' files.
#pragma once
#include <__algorithm/max.h>
#include <__algorithm/min.h>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <limits>
#include <type_traits>

namespace __ks {

/** Whether A is the library's `long` or `size_t`, and B is the user's. */
template <typename A, typename B>
constexpr bool isNarrowerTwin = (std::is_same_v<A, long> && std::is_same_v<B, long long>) ||
                                (std::is_same_v<A, unsigned long> && std::is_same_v<B, unsigned long long>);

template <typename A, typename B>
using WiderTwin = std::enable_if_t<isNarrowerTwin<A, B> || isNarrowerTwin<B, A>, std::common_type_t<A, B>>;

/** For a `size_type`. */
template <typename T>
using Wide = std::conditional_t<std::is_same_v<T, unsigned long>, unsigned long long, T>;

/** `v.size()->*widened` is the size in 64 bits. The operator binds more tightly than any arithmetic. */
inline constexpr struct Widened {} widened;

template <typename T, typename = std::enable_if_t<!std::is_same_v<std::decay_t<T>, unsigned long>>>
constexpr T operator->*(T&& value, Widened) { return static_cast<T&&>(value); }

/** The largest value is `npos`, and stays the largest. */
constexpr unsigned long long operator->*(unsigned long size, Widened) { return size == ULONG_MAX ? ULLONG_MAX : size; }

}

// On a 64-bit machine the two have one type, so `std::min(count, end - begin)` compiles.
namespace std {
template <typename A, typename B>
constexpr __ks::WiderTwin<A, B> min(A a, B b) { return b < a ? b : a; }
template <typename A, typename B>
constexpr __ks::WiderTwin<A, B> max(A a, B b) { return a < b ? b : a; }
}
