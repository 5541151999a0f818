// The kernel's forms of the library calls' tiling structs. Their layout is the vendor's, since host code fills them as
// bytes. The simulator reads only the shapes, and splits the work by itself. `dialects.ts` gives them their global names.
#pragma once
#include <cstdint>

/** In the order of `matmul/tiling.ts`. */
#define __KS_CUBE_TILING(FIELD) \
    FIELD(usedCoreNum) FIELD(M) FIELD(N) FIELD(Ka) FIELD(Kb) FIELD(singleCoreM) FIELD(singleCoreN) \
    FIELD(singleCoreK) FIELD(baseM) FIELD(baseN) FIELD(baseK) FIELD(depthA1) FIELD(depthB1) FIELD(stepM) \
    FIELD(stepN) FIELD(isBias) FIELD(transLength) FIELD(iterateOrder) FIELD(shareMode) FIELD(shareL1Size) \
    FIELD(shareL0CSize) FIELD(shareUbSize) FIELD(batchM) FIELD(batchN) FIELD(singleBatchM) FIELD(singleBatchN) \
    FIELD(stepKa) FIELD(stepKb) FIELD(depthAL1CacheUB) FIELD(depthBL1CacheUB) FIELD(dbL0A) FIELD(dbL0B) FIELD(dbL0C) \
    FIELD(ALayoutInfoB) FIELD(ALayoutInfoS) FIELD(ALayoutInfoN) FIELD(ALayoutInfoG) FIELD(ALayoutInfoD) \
    FIELD(BLayoutInfoB) FIELD(BLayoutInfoS) FIELD(BLayoutInfoN) FIELD(BLayoutInfoG) FIELD(BLayoutInfoD) \
    FIELD(CLayoutInfoB) FIELD(CLayoutInfoS1) FIELD(CLayoutInfoN) FIELD(CLayoutInfoG) FIELD(CLayoutInfoS2) \
    FIELD(BatchNum) FIELD(mxTypePara)

namespace AscendC::tiling {

/** Unlike the others, all of this one steers the simulator's library as it does the vendor's. */
struct TCubeTiling {
#define __KS_FIELD(name) int32_t name = 0;
    __KS_CUBE_TILING(__KS_FIELD)
#undef __KS_FIELD
};

}

// Written by `tiling-structs.ts`.
#include "kernelscope/kernel_tilings.h"
