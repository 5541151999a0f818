// Sizes in bytes, which are the same on every device.
#pragma once
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

template <typename Context>
uint32_t GetUbBlockSize(Context*) { return 32; }

template <typename Context>
uint32_t GetVRegSize(Context*) { return 256; }

}
