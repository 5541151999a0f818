// Element types and formats, as host code names them.
#pragma once
#include <cstdint>

#include "graph/c_types.h"
#include "graph/ge_error_codes.h"
#include "kernelscope/ask.h"

#define __KS_DATA_TYPES(X) \
    X(DT_FLOAT) X(DT_FLOAT16) X(DT_INT8) X(DT_INT32) X(DT_UINT8) X(DT_INT16) X(DT_UINT16) X(DT_UINT32) X(DT_INT64) \
    X(DT_UINT64) X(DT_DOUBLE) X(DT_BOOL) X(DT_STRING) X(DT_DUAL_SUB_INT8) X(DT_DUAL_SUB_UINT8) X(DT_COMPLEX64) \
    X(DT_COMPLEX128) X(DT_QINT8) X(DT_QINT16) X(DT_QINT32) X(DT_QUINT8) X(DT_QUINT16) X(DT_RESOURCE) \
    X(DT_STRING_REF) X(DT_DUAL) X(DT_VARIANT) X(DT_BF16) X(DT_UNDEFINED) X(DT_INT4) X(DT_UINT1) X(DT_INT2) \
    X(DT_UINT2) X(DT_COMPLEX32) X(DT_HIFLOAT8) X(DT_FLOAT8_E5M2) X(DT_FLOAT8_E4M3FN) X(DT_FLOAT8_E8M0) \
    X(DT_FLOAT6_E3M2) X(DT_FLOAT6_E2M3) X(DT_FLOAT4_E2M1) X(DT_FLOAT4_E1M2) X(DT_MAX)

#define __KS_FORMATS(X) \
    X(FORMAT_NCHW) X(FORMAT_NHWC) X(FORMAT_ND) X(FORMAT_NC1HWC0) X(FORMAT_FRACTAL_Z) X(FORMAT_NC1HWC0_C04) \
    X(FORMAT_FRACTAL_Z_C04) X(FORMAT_CHWN) X(FORMAT_HWCN) X(FORMAT_NDHWC) X(FORMAT_FRACTAL_ZZ) X(FORMAT_FRACTAL_NZ) \
    X(FORMAT_NCDHW) X(FORMAT_DHWCN) X(FORMAT_NDC1HWC0) X(FORMAT_FRACTAL_Z_3D) X(FORMAT_CN) X(FORMAT_NC) \
    X(FORMAT_DHWNC) X(FORMAT_FRACTAL_ZN_LSTM) X(FORMAT_RESERVED) X(FORMAT_ALL) X(FORMAT_NULL) X(FORMAT_ND_RNN_BIAS) \
    X(FORMAT_FRACTAL_ZN_RNN) X(FORMAT_NCL) X(FORMAT_MAX)

namespace ge {

using char_t = char;

#define __KS_ENUMERATOR(name) name = C_##name,
enum DataType { __KS_DATA_TYPES(__KS_ENUMERATOR) };
enum Format { __KS_FORMATS(__KS_ENUMERATOR) };
#undef __KS_ENUMERATOR

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

/** A type narrower than a byte has this much added to its size, which is then in bits. */
constexpr int32_t kDataTypeSizeBitOffset = 1000;

/** In bytes, or -1 for a type that has no size. */
inline int GetSizeByDataType(DataType type) { return __ks::call("ge.sizeOfType", static_cast<int>(type)); }

inline int64_t GetSizeInBytes(int64_t count, DataType type)
{
    const int size = GetSizeByDataType(type);
    if (size < 0 || count < 0) return -1;
    return size > kDataTypeSizeBitOffset ? (count * (size - kDataTypeSizeBitOffset) + 7) / 8 : count * size;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

}
