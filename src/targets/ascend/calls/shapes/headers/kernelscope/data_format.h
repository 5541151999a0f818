// The formats of a tensor, which kernels and host code both name.
#pragma once
#include "kernelscope/call.h"

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct TransDataConfig {
    DataFormat srcFormat, dstFormat;

    struct __Fields {
        __ks::Argument pairs[4];
        operator __ks::Argument() const { return __ks::record(pairs, 2); }
    };
    __Fields __fields() const
    {
        static const char* const names[] = {"ND", "NZ", "NCHW", "NC1HWC0", "NHWC", "NCDHW", "NDC1HWC0", "FRACTAL_Z_3D"};
        return {{"srcFormat", names[static_cast<int>(srcFormat) % 8], "dstFormat", names[static_cast<int>(dstFormat) % 8]}};
    }
};

}
