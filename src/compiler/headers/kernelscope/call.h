// The one way from compiled code into the simulator: a call by name, with tagged arguments. `runtime/arguments.ts` reads them.
#pragma once
#include <cstddef>
#include <cstdint>
#include <type_traits>

/** Marks the kernel that `compile` was asked for. */
#define __KS_CHOOSE(...) auto* __ks_chosen = &__VA_ARGS__;

namespace __ks {

enum class Tag : uint32_t { Nothing, Boolean, Signed, Unsigned, Real, Text, Address, List, Record, Object };

struct Argument {
    Tag tag;
    /** The items of a list, the fields of a record, or the handle of an object. */
    uint32_t count;
    union {
        int64_t integer;
        double real;
        const void* address;
    };

    Argument() : tag(Tag::Nothing) {}
    Argument(bool value) : tag(Tag::Boolean), integer(value) {}
    Argument(const char* text) : tag(Tag::Text), address(text) {}
    Argument(const void* pointer) : tag(Tag::Address), address(pointer) {}
    template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    Argument(T value) : tag(std::is_signed_v<T> ? Tag::Signed : Tag::Unsigned), integer(value) {}
    Argument(double value) : tag(Tag::Real), real(value) {}
    Argument(Tag tag, uint32_t count, const void* address) : tag(tag), count(count), address(address) {}
};

/** Arrives as an array. */
inline Argument list(const Argument* items, uint32_t count) { return {Tag::List, count, items}; }

/** Arrives as an object. `pairs` has each field's name and then its value. */
inline Argument record(const Argument* pairs, uint32_t fields) { return {Tag::Record, fields, pairs}; }

/** Arrives as what the target keeps under that handle, moved on by `offset` elements. */
inline Argument object(uint32_t handle, int64_t offset = 0)
{
    Argument argument{Tag::Object, handle, nullptr};
    argument.integer = offset;
    return argument;
}

extern "C" __attribute__((import_module("kernelscope"), import_name("call")))
double __ks_call(const char* name, const Argument* arguments, uint32_t count);

/** `name` is a string literal. The result is the number or boolean that the simulator returns, or else 0. */
template <typename... A>
inline double call(const char* name, const A&... arguments)
{
    const Argument tagged[] = {Argument(arguments)..., Argument()};
    return __ks_call(name, tagged, sizeof...(A));
}

/** Does nothing. The target hears of it before the kernel runs, if `number` is a constant. */
inline void mark(const char* text, uint64_t number = 0) {}

/** Follows a call that may have to wait for other cores. The kernel pauses here until it may go on. */
extern "C" void __ks_wait();

/** Stands in for a call or a statement that uses a vendor's name that is not modelled. */
[[noreturn]] inline int64_t lacks(const char* what)
{
    call("lacks", what);
    __builtin_unreachable();
}

}
