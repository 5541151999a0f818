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

BEGIN_TILING_DATA_DEF(SoftMaxTiling)
    TILING_DATA_FIELD_DEF(uint32_t, srcM)
    TILING_DATA_FIELD_DEF(uint32_t, srcK)
    TILING_DATA_FIELD_DEF(uint32_t, srcSize)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxM)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxK)
    TILING_DATA_FIELD_DEF(uint32_t, outMaxSize)
    TILING_DATA_FIELD_DEF(uint32_t, splitM)
    TILING_DATA_FIELD_DEF(uint32_t, splitK)
    TILING_DATA_FIELD_DEF(uint32_t, splitSize)
    TILING_DATA_FIELD_DEF(uint32_t, reduceM)
    TILING_DATA_FIELD_DEF(uint32_t, reduceK)
    TILING_DATA_FIELD_DEF(uint32_t, reduceSize)
    TILING_DATA_FIELD_DEF(uint32_t, rangeM)
    TILING_DATA_FIELD_DEF(uint32_t, tailM)
    TILING_DATA_FIELD_DEF(uint32_t, tailSplitSize)
    TILING_DATA_FIELD_DEF(uint32_t, tailReduceSize)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(RmsNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(float, reciprocalOfHLength)
    TILING_DATA_FIELD_DEF(uint32_t, mainBshLength)
    TILING_DATA_FIELD_DEF(uint32_t, mainBsLength)
    TILING_DATA_FIELD_DEF(uint32_t, mainBsLengthAlign)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, tailBshLength)
    TILING_DATA_FIELD_DEF(uint32_t, tailBsLength)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(LayerNormTiling)
    TILING_DATA_FIELD_DEF(uint32_t, bLength)
    TILING_DATA_FIELD_DEF(uint32_t, sLength)
    TILING_DATA_FIELD_DEF(uint32_t, hLength)
    TILING_DATA_FIELD_DEF(uint32_t, originalHLength)
    TILING_DATA_FIELD_DEF(uint32_t, inputXSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarSize)
    TILING_DATA_FIELD_DEF(uint32_t, numberOfTmpBuf)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorPos)
    TILING_DATA_FIELD_DEF(uint32_t, varianceTmpTensorSize)
    TILING_DATA_FIELD_DEF(uint32_t, tmpBufSize)
    TILING_DATA_FIELD_DEF(uint32_t, oneTmpSize)
    TILING_DATA_FIELD_DEF(uint32_t, firstTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, secondTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, thirdTmpStartPos)
    TILING_DATA_FIELD_DEF(uint32_t, loopRound)
    TILING_DATA_FIELD_DEF(uint32_t, inputRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, inputTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarRoundSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailSize)
    TILING_DATA_FIELD_DEF(uint32_t, meanVarTailPos)
    TILING_DATA_FIELD_DEF(uint32_t, bshCurLength)
    TILING_DATA_FIELD_DEF(uint32_t, bsCurLength)
    TILING_DATA_FIELD_DEF(float, lastDimValueBack)
END_TILING_DATA_DEF

}
