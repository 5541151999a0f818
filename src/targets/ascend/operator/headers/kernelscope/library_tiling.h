// The host's forms of the library calls' tiling structs. `kernel_tiling/kernel_tiling.h` has the kernel's.
#pragma once
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
#define __KS_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
    __KS_CUBE_TILING(__KS_FIELD)
#undef __KS_FIELD
END_TILING_DATA_DEF

}

// Written by `tiling-structs.ts`.
#include "kernelscope/host_tilings.h"
