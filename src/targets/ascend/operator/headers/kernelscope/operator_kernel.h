// Comes before an operator's kernel file. `operator/kernel-source.ts` defines the macros that differ between kernels.
#pragma once
#include "kernel_tiling/kernel_tiling.h"
#include "kernelscope/type_macros.h"

namespace __ks {

/** The tiling data comes straight from the host's copy, so reading it takes no modelled time. */
template <typename T>
void readTiling(T& to, uint32_t offset, const char* name)
{
    call("operator.readTiling", static_cast<const void*>(&to), offset, std::is_empty_v<T> ? 0 : sizeof(T), name);
}

/** Space for a T that no constructor touches. */
template <typename T>
struct TilingCopy {
    alignas(T) unsigned char bytes[sizeof(T)];
    T& value() { return *reinterpret_cast<T*>(bytes); }
};

inline bool tilingKeyIs(uint64_t key) { return call("operator.keyIs", key); }

template <typename... Keys>
bool tilingKeyIsAny(Keys... keys) { return (tilingKeyIs(keys) | ...); }

}

/** The namespace's first name. */
namespace tik2 = AscendC;

#define __KS_READ_TILING(type, variable, offset, name) \
    ::__ks::TilingCopy<type> __ks_tiling_##variable; \
    ::__ks::readTiling(__ks_tiling_##variable.value(), offset, name);

#define GET_TILING_DATA_WITH_STRUCT(type, variable, address) \
    __KS_READ_TILING(type, variable, 0, #type) \
    type& variable = ((void)(address), __ks_tiling_##variable.value());

/** For GET_TILING_DATA, which has given its type this name. */
#define __KS_GET_DEFAULT_TILING(variable, address, name) \
    __KS_READ_TILING(__ks_type_##variable, variable, 0, name) \
    __ks_type_##variable& variable = ((void)(address), __ks_tiling_##variable.value());

#define GET_TILING_DATA_PTR_WITH_STRUCT(type, pointer, address) \
    __KS_READ_TILING(type, pointer, 0, #type) \
    type* pointer = ((void)(address), &__ks_tiling_##pointer.value());

#define GET_TILING_DATA_MEMBER(type, member, variable, address) \
    __KS_READ_TILING(decltype(type::member), variable, __builtin_offsetof(type, member), #type) \
    auto& variable = ((void)(address), __ks_tiling_##variable.value());

#define __tiling_data_ptr__

#define COPY_TILING_WITH_STRUCT(type, source, pointer) \
    const type __ks_tiling_##pointer = source; \
    const type* pointer = &__ks_tiling_##pointer;

#define COPY_TILING_WITH_ARRAY(type, length, source, pointer) \
    type __ks_tiling_##pointer[length]; \
    __builtin_memcpy(__ks_tiling_##pointer, source, sizeof __ks_tiling_##pointer); \
    const type (*pointer)[length] = &__ks_tiling_##pointer;

// GET_TILING_DATA reads the default struct. The others are read by name, so they need no registering.
#define REGISTER_TILING_DEFAULT(...) using __ks_DefaultTiling = __VA_ARGS__;
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING

#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#else
#define TILING_KEY_IS(key) (::__ks::tilingKeyIs(key))
#define TILING_KEY_LIST(...) (::__ks::tilingKeyIsAny(__VA_ARGS__))
#endif
