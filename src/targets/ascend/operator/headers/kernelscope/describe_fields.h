// Tells `operator/fields.ts` the names, types and values of a struct's fields. Clang's __builtin_dump_struct walks them,
// and calls `dumped` as it would call printf.
#pragma once
#include "kernelscope/ask.h"

namespace __ks {

template <typename T>
void describeValue(const char* name, const T& value);

/** A line with no value: a brace, or the type and name of a struct whose fields come next. The outermost has no indent. */
inline void dumped(const char* format, const char* indent = "", const char* type = nullptr, const char* name = "")
{
    if (format[0] == ' ') call("fields.open");
    else if (__builtin_strchr(format, '}')) call("fields.close");
    else call("fields.name", name, type ? type : indent);
}

/** What printf cannot print, such as an array, comes by its address. */
template <typename T>
void dumped(const char* format, const char*, const char* type, const char* name, const T& value)
{
    if constexpr (std::is_pointer_v<T>) {
        using Field = std::remove_pointer_t<T>;
        if constexpr (std::is_array_v<Field> || std::is_class_v<Field> || std::is_enum_v<Field>) {
            if (__builtin_strchr(format, '*')) describeValue(name, *value);
        }
    } else {
        describeValue(name, value);
    }
}

template <typename T>
void describeValue(const char* name, const T& value)
{
    using Item = std::remove_all_extents_t<T>;
    if constexpr (std::is_arithmetic_v<Item> || std::is_enum_v<Item>) {
        const char* kind = std::is_same_v<std::remove_cv_t<Item>, bool> ? "bool"
            : std::is_floating_point_v<Item> ? "float" : std::is_signed_v<Item> ? "int" : "uint";
        call("fields.value", name, kind, sizeof(Item), static_cast<const void*>(&value), sizeof(T), std::is_array_v<T>);
    } else if constexpr (std::is_array_v<T>) {
        call("fields.name", name, "[]");
        call("fields.open");
        for (const auto& item : value) describeValue("", item);
        call("fields.close");
    } else if constexpr (std::is_class_v<T>) {
        call("fields.label", name);
        __builtin_dump_struct(&value, dumped);
    }
}

/** It has the signature of a host function, so that the simulator can call it in the same way. */
template <typename T>
uint32_t describeAt(const void* address)
{
    describeValue("", *static_cast<const T*>(address));
    return 0;
}

/** Says that a T lies at `address`, so that `show` can name the fields of the tiling data. */
template <typename T>
void noteTilingType(const void* address)
{
#ifdef __KS_OPERATOR_HOST__
    ask("tiling.type", address, reinterpret_cast<const void*>(&describeAt<T>));
#endif
}

}
