// Templated tiling keys. The host declares the kernel's template parameters and packs their values into the key, and
// `operator/template-keys.ts` unpacks it to choose the kernel. In the kernel itself the declarations mean nothing.
#pragma once
#include <cstdint>
#include <initializer_list>

#include "graph/c_types.h"
#include "kernelscope/call.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

#ifndef __KS_OPERATOR_HOST__

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

namespace __ks {

/** Any integer or enumerator, which a brace list of uint64_t would refuse as narrowing. */
struct KeyValue : Argument {
    template <typename T>
    KeyValue(T value) : Argument(static_cast<uint64_t>(value)) {}
};

inline Argument keyValues(std::initializer_list<KeyValue> values) { return list(values.begin(), values.size()); }

/** The macros below run in the order in which they are written, and each reports itself. */
inline bool keyParameter(const char* name, const char* kind, uint32_t bits, std::initializer_list<KeyValue> values)
{
    return call("keys.parameter", name, kind, bits, keyValues(values));
}

inline bool keyGroup(const char* name, std::initializer_list<bool>) { return call(name); }

inline uint64_t packKey(std::initializer_list<KeyValue> values)
{
    uint64_t key;
    call("keys.pack", keyValues(values), static_cast<const void*>(&key));
    return key;
}

}

#define ASCENDC_TPL_DTYPE_DECL(name, ...) ::__ks::keyParameter(#name, "number", 8, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ::__ks::keyParameter(#name, "type", 8, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ::__ks::keyParameter(#name, "number", 8, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::__ks::keyParameter(#name, "listed", bits, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) ::__ks::keyParameter(#name, "number", 1, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ::__ks::keyParameter(#name, "cores", 8, {__VA_ARGS__})

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ::__ks::keyParameter("", "cores", 0, {__VA_ARGS__})

// Neither is part of the key. The first marks a second build of a kernel, and the second only sizes the tiling data.
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) false
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) false

#define ASCENDC_TPL_ARGS_DECL(name, ...) static const bool __ks_key_declared = ::__ks::keyGroup("keys.declare", {__VA_ARGS__})
#define ASCENDC_TPL_ARGS_SEL(...) ::__ks::keyGroup("keys.select", {__VA_ARGS__})
#define ASCENDC_TPL_SEL(...) static const bool __ks_key_selected[] = {__VA_ARGS__}

#define GET_TPL_TILING_KEY(...) ::__ks::packKey({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
