// Kernels name it in a NormalizeConfig, and host code when it asks for a reduction's temporary space.
#pragma once

namespace AscendC {
enum class ReducePattern : uint32_t { AR, RA };
}
