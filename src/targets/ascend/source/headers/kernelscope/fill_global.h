// Filling global memory, under its three names.
#pragma once

namespace AscendC {

template <typename T>
inline void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, __ks::Scalar value) { __ks::call("InitGlobalMemory", dst, count, value); }
template <typename T>
inline void Fill(const GlobalTensor<T>& dst, uint64_t count, __ks::Scalar value) { InitGlobalMemory(dst, count, value); }
template <typename T>
inline void InitOutput(const GlobalTensor<T>& dst, uint32_t count, __ks::Scalar value = 0) { InitGlobalMemory(dst, count, value); }

}
