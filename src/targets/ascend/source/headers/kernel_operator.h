// Ascend C, as far as the simulator models it. Written from the prototypes in the vendor's manual (cann/asc-devkit).
#ifndef __KS_KERNEL_OPERATOR_H
#define __KS_KERNEL_OPERATOR_H
#include "kernelscope/call.h"
#include "kernelscope/standard.h"

#include "kernelscope/language.h"
// enums.h and calls.h are written from the table of calls, by `declarations.ts`.
#include "kernelscope/enums.h"
#include "kernelscope/scalars.h"
#include "kernelscope/parameters.h"
#include "kernelscope/tensors.h"
#include "kernelscope/queues.h"
#include "kernelscope/masks.h"
#include "kernelscope/fused.h"
#include "kernelscope/quantise.h"
#include "kernelscope/gather.h"
#include "kernelscope/sorting.h"
#include "kernelscope/maths.h"
#include "kernelscope/norms.h"
#include "kernelscope/shapes.h"
#include "kernelscope/utilities.h"
#include "kernelscope/tensor_list.h"
#include "kernelscope/calls.h"
#include "kernelscope/special_calls.h"
#include "kernelscope/cross_core.h"
#include "kernelscope/cube.h"
#include "kernelscope/fill_global.h"

namespace __ks {
/** Whether `Matmul` runs on the cube core alone. `dialects.ts` includes the library itself for source that names it. */
template <typename>
constexpr bool isCubeOnly = false;
}
#endif

// The part above is precompiled, so the source's macro can only show when it includes this file again.
#if defined(ASCENDC_CUBE_ONLY) && !defined(__KS_CUBE_ONLY)
#define __KS_CUBE_ONLY
namespace __ks {
template <typename T>
constexpr bool isCubeOnly<T*> = true;
}
#endif
