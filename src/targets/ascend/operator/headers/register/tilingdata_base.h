// Tiling data that is declared with macros. Each becomes a plain struct with setters and getters. As in the vendor's
// layout, fields are aligned to their size, and a struct starts and ends on a multiple of 8 bytes.
#pragma once
#include <cstdint>
#include <cstring>

#include "graph/ascend_string.h"
#include "kernelscope/describe_fields.h"
#include "securec.h"

#define BEGIN_TILING_DATA_DEF(name) \
    struct alignas(8) name { \
        uint64_t GetDataSize() const { return sizeof(*this); } \
        void SaveToBuffer(void* buffer, uint64_t capacity) const { ::__ks::saveTiling(*this, buffer, capacity); }

#define TILING_DATA_FIELD_DEF(type, name) \
    type name{}; \
    void set_##name(type __value) { name = __value; } \
    type get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_ARR(type, length, name) \
    type name[length]{}; \
    void set_##name(const type* __values) { __builtin_memmove(name, __values, sizeof(name)); } \
    type* get_##name() { return name; } \
    const type* get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) alignas(8) type name{};

#define END_TILING_DATA_DEF };

#ifdef __KS_OPERATOR_HOST__
#define REGISTER_TILING_DATA_CLASS(operatorName, name) \
    static const bool __ks_registered_##operatorName##_##name = ::__ks::registerTiling<name>(#operatorName);
#else
#define REGISTER_TILING_DATA_CLASS(operatorName, name)
#endif

namespace optiling {}

namespace __ks {

template <typename T>
void saveTiling(const T& tiling, void* buffer, uint64_t capacity)
{
    if (capacity < sizeof(T)) call("tiling.bufferTooSmall", capacity, sizeof(T));
    std::memcpy(buffer, &tiling, sizeof(T));
    noteTilingType<T>(buffer);
}

/** The kernel is compiled with a struct of the same name and fields. */
template <typename T>
bool registerTiling(const char* operatorName)
{
    static const T blank{};
    describeValue("", blank);
    return call("registry.tilingData", operatorName);
}

}
