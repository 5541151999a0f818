// The vendor's tiling structs of the softmax family and the norms.

const SOFTMAX = `uint32_t srcM, srcK, srcSize, outMaxM, outMaxK, outMaxSize, splitM, splitK, splitSize, reduceM, reduceK,
  reduceSize, rangeM, tailM, tailSplitSize, tailReduceSize`;
const ROWS = 'bLength, sLength, hLength, originalHLength';
const CHUNKS = `varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize, oneTmpSize, firstTmpStartPos, secondTmpStartPos,
  thirdTmpStartPos, loopRound, inputRoundSize, inputTailSize, inputTailPos, meanVarRoundSize, meanVarTailSize,
  meanVarTailPos`;
const MOMENTS = `inputXSize, meanVarSize, numberOfTmpBuf, meanTmpTensorPos, meanTmpTensorSize, ${CHUNKS}, bshCurLength,
  bsCurLength`;
const LAYER_NORM = `uint32_t ${ROWS}, ${MOMENTS}; float lastDimValueBack`;
const GRADIENT_BUFFERS =
  'tmpTensorBSH pdVarTensor pdMeanTensor x1Tensor x2Tensor x3Tensor tmpTensor tmpTensor1 tmpTensor2';

export const TILINGS = {
  SoftMaxTiling: SOFTMAX,
  LogSoftMaxTiling: SOFTMAX,
  RmsNormTiling: `uint32_t ${ROWS}; float reciprocalOfHLength; uint32_t mainBshLength, mainBsLength, mainBsLengthAlign,
    loopRound, inputTailPos, tailBshLength, tailBsLength`,
  LayerNormTiling: LAYER_NORM,
  DeepNormTiling: LAYER_NORM,
  LayerNormSeparateTiling: `uint32_t aLength, rLength, halfAddRepeatTimes, rHeadLength; float k2Rec, k2RRec; uint32_t
    inputXSize, meanVarSize, numberOfTmpBuf, ${CHUNKS}, arCurLength, aCurLength; float rValueBack`,
  LayerNormGradTiling: `uint32_t stackBufferSize, ${ROWS}, oneCalSize, nohCalSize, loopNum, tailSize, nohTailSize,
    ${GRADIENT_BUFFERS.replace(/\w+/g, '$&Pos, $&Size,')} lastDimValueBack, lastDimValueBackMulTwo`,
  LayerNormGradBetaTiling: `uint32_t stackBufferSize, ${ROWS}, bshLength, bsLength, oneCalSize, numberOfTmpBuf, loopRound,
    inputTailSize, inputTailPos, bsTailSize, bshCurLength, bsCurLength, gammaTempTensorPos, betaTempTensorPos,
    inputDyTmpTensorPos, resForGammaTmpTensorPos, reserved`,
  GroupNormTiling: `uint32_t n, c, hw, g, d, hwAlignSize, dhwAlignSize, ${MOMENTS}; float factor; bool smallShape`,
  BatchNormTiling: `uint32_t originalBLength, meanVarSize, meanTmpTensorPos, varianceTmpTensorPos, tmpBufSize, oneTmpSize,
    firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos, loopRound, inputTailSize, inputTailPos, meanVarTailSize,
    meanVarTailPos, bshCurLength, shCurLength; float firstDimValueBack; uint32_t castHalfRepStride, shCurLengthBlockNum,
    castHalfOutRepStride`,
};
