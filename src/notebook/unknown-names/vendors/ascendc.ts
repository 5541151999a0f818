// The names in Huawei's Ascend C API reference for CANN 9.1, from its page titles, its prototypes and its table of
// renamed calls.
import type { Vendor } from '../vendor.ts';

const FLOATS: Record<string, string> = { half: 'float16', float: 'float32' };

export const ASCEND_C: Vendor = {
  instead: {
    MulsCast: 'Use Muls and then Cast.',
    AbsSub: 'Use Sub and then Abs.',
    ExpSub: 'Use Sub and then Exp.',
    Subs: 'Use Adds with the negated scalar.',
    Neg: 'Use Muls with -1.',
    Divs: 'Use Duplicate and then Div.',
    Clamp: 'Use ClampMin and then ClampMax.',
    Fma: 'Use MulAddDst or FusedMulAdd.',
    BitwiseAnd: 'Use And.',
    BitwiseOr: 'Use Or.',
    BitwiseNot: 'Use Not.',
    Where: 'Use Select.',
    RepeatReduceSum: 'Use ReduceRepeat.',
    TQueSync: 'Use SetFlag and WaitFlag.',
    'ScalarCast ToBfloat16 ToFloat': "Use cast from 'kernelscope'.",
    CeilDiv: 'Use CeilDivision.',
    'printf PRINTF': 'Use console.log.',
    'LocalTensor.Print': 'Use show or DumpTensor.',
    'LocalTensor.SetBufferLen': 'Use SetSize.',
    'LocalTensor.GetLength': 'Multiply GetSize() by the size of the type.',
    'LocalTensor.SetAddrWithOffset': 'Use offset(elements).',
    'TQue.VacantInQue TQue.GetTensorCountInQue TQueBind.VacantInQue TQueBind.GetTensorCountInQue':
      'HasTensorInQue and HasIdleBuffer are modelled.',
  },
  groups: [
    {
      part: 'Ascend C',
      written: () => "Import it: import * as AscendC from 'kernelscope/ascendc'.",
      names: 'AscendC',
    },
    {
      part: "Ascend C's types",
      written: (name) => `Here a type is a string: write '${FLOATS[name] ?? name.replace('_t', '')}'.`,
      names: 'bfloat16_t float half int16_t int32_t int64_t int8_t uint16_t uint32_t uint64_t uint8_t',
    },
    {
      part: "Ascend C's API for the cube unit",
      written: () => 'Here a configuration is a plain object, such as { ...CFG_MDL, iterateOrder }.',
      names: 'GetBasicConfig GetIBShareNormConfig GetMDLConfig GetMMConfig GetNormalConfig GetSpecialMDLConfig',
    },
    {
      part: "Ascend C's API for the cube unit",
      written: () => 'Here it is written as a plain object, which the hover text of its call describes.',
      names: 'LoadData2dParams LoadDataRepeatParamWithStride',
    },
    {
      part: "Ascend C's library",
      written: () => 'Only C++ has it. In TypeScript, the call takes a plain shape and plain options in its place.',
      names: `
        AscendQuantConfig BatchNormTiling ConfusionTransposeTiling DeepNormTiling GetBatchNormNDTilingInfo
        GetConfusionTransposeOnlyTilingInfo GetDeepNormTilingInfo GetGroupNormNDTilingInfo
        GetLayerNormGradBetaNDTilingInfo GetLayerNormGradNDTilingInfo GetLayerNormNDTilingInfo GetLayerNormNDTillingInfo
        GetRmsNormTilingInfo GetTransposeTilingInfo GroupNormTiling LayerNormConfig LayerNormGradBetaTiling
        LayerNormGradShapeInfo LayerNormGradTiling LayerNormSeparateTiling LayerNormTiling LogSoftMaxTiling
        LogSoftMaxTilingFunc NormalizeConfig PadTilingFunc RmsNormTiling SoftMaxFlashTilingFunc SoftMaxFlashV2TilingFunc
        SoftMaxFlashV3TilingFunc SoftMaxGradTilingFunc SoftMaxTiling SoftMaxTilingFunc SoftmaxConfig TopKTilingFunc
        TopkTiling UnPadTilingFunc WelfordFinalizeConfig WelfordUpdateConfig`,
    },
    {
      part: 'Ascend C',
      written: () => 'Kernelscope has it only for C++ source.',
      names: `
        GetAscendAntiQuantTmpBufferFactorSize GetAscendDequantTmpBufferFactorSize GetAscendQuantTmpBufferFactorSize
        GetGeluMaxTmpSize GetGeluMinTmpSize GetMeanTmpBufferFactorSize GetUnPadMaxMinTmpSize IsBasicBlockInSoftMax
        ListTensorDesc Nz2NdParamsFull PopStackBuffer SetNextTaskStart SliceInfo WaitPreTaskEnd`,
    },
    {
      part: "Ascend C's API",
      owners: ['LocalTensor'],
      names: `
        GetLength GetPhyAddr GetPosition GetShapeInfo GetSize GetUserTag GetValue Print ReinterpretCast
        SetAddrWithOffset SetBufferLen SetShapeInfo SetSize SetUserTag SetValue ToFile`,
    },
    {
      part: "Ascend C's API",
      owners: ['GlobalTensor'],
      names: `
        GetPhyAddr GetShapeInfo GetSize GetValue ReinterpretCast SetGlobalBuffer SetL2CacheHint SetShapeInfo SetValue`,
    },
    {
      part: "Ascend C's API",
      owners: ['TPipe'],
      names: `
        AllocEventID Destroy DestroyWithoutPipeAll FetchEventID GetBaseAddr Init InitBufPool InitBuffer InitSpmBuffer
        ReadSpmBuffer ReleaseEventID Reset WriteSpmBuffer`,
    },
    {
      part: "Ascend C's API",
      owners: ['LocalMemAllocator'],
      names: 'Alloc GetCurAddr',
    },
    {
      part: "Ascend C's API",
      owners: ['TBuf'],
      names: 'Get GetWithOffset',
    },
    {
      part: "Ascend C's API",
      owners: ['TQue', 'TQueBind', 'TBuf'],
      names: `
        AllocTensor DeQue EnQue FreeAllEvent FreeTensor GetTensorCountInQue HasIdleBuffer HasTensorInQue InitBufHandle
        InitStartBufHandle VacantInQue`,
    },
    {
      part: "Ascend C's basic API",
      names: `
        AIC ASCEND_IS_AIC ASCEND_IS_AIV Abs AbsSub Add AddDeqRelu AddRelu AddReluCast Adds AlignUp AllocMutexID And Ands
        Async AtomicAdd AtomicCas AtomicDtype AtomicExch AtomicMax AtomicMin AtomicOp Axpy BilinearInterpolation
        BinaryConfig BinaryRepeatParams BlockMode Brcb BrcbRepeatParams CMPMODE CacheLine CacheMode CacheRwMode Cast
        CastDeq CastDequant CeilDiv CeilDivision ClearSpr Compare CompareScalar Compares Coordinate Copy
        CopyRepeatParams CountBitsCntSameAsSignBit CountLeadingZero Crd2Idx CreateVecIndex CrossCoreSetFlag
        CrossCoreWaitFlag DEFAULT_BLK_STRIDE DEFAULT_REPEAT_STRIDE DataCacheCleanAndInvalid DataCachePreload DataCopy
        DataCopyExtParams DataCopyMVType DataCopyPad DataCopyPadExtParams DataCopyParams DataFormat DataSyncBarrier
        DcciDst DeInterleave DisableDmaAtomic Div DivCeil DivConfig Divs Duplicate EXTERN_IMPL_BUFPOOL EngineType Exp
        ExpConfig ExpSub Fill FusedMulAdd FusedMulAddRelu GM_ADDR Gather GatherMask GatherMaskMode GatherMaskParams
        GatherRepeatParams Gatherb GetAccVal GetArchVersion GetBitCount GetBlockIdx GetBlockNum GetCmpMask GetCtrlSpr
        GetDataBlockSizeInBytes GetICachePreloadStatus GetMrgSortResult GetProgramCounter GetReduceMaxMinCount
        GetReduceRepeatMaxMinSpr GetReduceRepeatSumSpr GetRuntimeUBSize GetSFFValue GetSaturationFlag GetShapeSize
        GetSpr GetSsbufBaseAddr GetStoreAtomicConfig GetSubBlockIdx GetSubBlockNum GetSysWorkSpacePtr GetSystemCycle
        GetTPipePtr GetTaskRatio GetUBSizeInBytes GetUserWorkspace GetVecLen HardEvent Hardware IBSet IBWait
        ICachePreLoad InitDetermineComputeWorkspace InitSocState Interleave KERNEL_TASK_TYPE KERNEL_TASK_TYPE_DEFAULT
        KERNEL_TYPE_AICORE KERNEL_TYPE_AIC_ONLY KERNEL_TYPE_AIV_ONLY KERNEL_TYPE_MAX KERNEL_TYPE_MIX_AICORE
        KERNEL_TYPE_MIX_AIC_1_0 KERNEL_TYPE_MIX_AIC_1_1 KERNEL_TYPE_MIX_AIC_1_2 KERNEL_TYPE_MIX_AIV_1_0
        KERNEL_TYPE_MIX_VECTOR_CORE KERNEL_TYPE_VECTORCORE Layout LeakyRelu ListTensorDesc Ln LnConfig Lock
        LoopModeParams MASK_PLACEHOLDER MakeCoord MakeLayout MakeShape MakeStride MakeTensorTrait MaskMode Max Maxs
        MemDsbT Min Mins MrgSort MrgSort4 MrgSort4Info Mul MulAddDst MulAddRelu MulCast Mull Muls MulsCast Mutex
        Nd2NzParams NdDmaConfig NdDmaDci NdDmaLoopInfo NdDmaParams Neg Nop Not NotifyNextBlock NumericLimits
        Nz2NdParamsFull ONE_BLK_SIZE Or Ors PIPE_MTE2 PIPE_MTE3 PIPE_S PaddingMode PipeBarrier PopStackBuffer Prelu
        ProposalConcat ProposalExtract ReadGmByPassDCache Reciprocal ReciprocalConfig ReduceDataBlock ReduceMax
        ReduceMin ReduceOrder ReducePairElem ReduceRepeat ReduceSum ReduceType ReleaseMutexID Relu RepeatReduceSum
        ResetCtrlSpr ResetLoopModePara ResetMask RoundMode RpSort16 Rsqrt RsqrtConfig SELMODE SaturationMode ScalarCast
        ScalarCountLeadingZero ScalarGetCountOfValue ScalarGetSFFValue Scatter Select SetAtomicAdd SetAtomicMax
        SetAtomicMin SetAtomicNone SetAtomicType SetCmpMask SetCtrlSpr SetDeqScale SetFlag SetLoopModePara SetMaskCount
        SetMaskNorm SetNextTaskStart SetPadValue SetSaturationFlag SetStoreAtomicConfig SetSysWorkSpace SetSysWorkspace
        SetVectorMask ShapeInfo ShiftLeft ShiftRight SliceInfo Sort32 SpecialPurposeReg Sqrt SqrtConfig Sub SubRelu
        SubReluCast Subs SyncAll SyncAllConfig TBufPool TBuffAddr TEventID TPosition TQueConfig TQueSync TTagType
        TensorDesc TensorTrait ToBfloat16 ToFloat TransDataTo5HD TransDataTo5HDParams Transpose TransposeParamsExt
        Truncate UnaryRepeatParams Unlock VdeqInfo VectorPadding WaitFlag WaitPreBlock WaitPreTaskEnd
        WriteGmByPassDCache block_idx complex32 complex64 fp4x2_e1m2_t fp4x2_e2m1_t fp8_e4m3fn_t fp8_e5m2_t fp8_e8m0_t
        g_coreType hifloat8_t int4b_t is_layout is_tensorTrait`,
    },
    {
      part: "Ascend C's high-level API",
      names: `
        Acos Acosh AdjustSoftMaxRes AntiQuantShapeInfo AntiQuantize AntiQuantizeConfig AntiQuantizeParams
        AntiQuantizePolicy Arange ArithProgression AscendAntiQuant
        AscendAntiQuantConfig AscendAntiQuantParam AscendDeQuantConfig
        AscendDeQuantParam AscendDequant AscendQuant AscendQuantConfig AscendQuantParam Asin Asinh Atan AtanAlgo
        AtanConfig Atanh BatchNorm BatchWriteItem BitwiseAnd BitwiseAndConfig BitwiseNot BitwiseNotConfig BitwiseOr
        BitwiseOrConfig BitwiseXor BitwiseXorConfig BroadCast Broadcast Ceil Clamp ClampConfig ClampMax ClampMin Concat
        CoreType
        Cos CosAlgo CosConfig Cosh CumSum CumSumAlgorithm CumSumConfig CumSumInfo DeQuantMode DeepNorm DequantParams
        Dequantize DequantizeConfig DequantizeParams DequantizePolicy Digamma DropOut DropOutShapeInfo Erf ErfAlgo
        ErfConfig Erfc Extract FasterGelu FasterGeluV2 Floor Fma FmaConfig Fmod FmodAlgo FmodConfig Frac GeGLU Gelu
        GetHcclContext GetSortLen GetSortOffset GroupNorm HCCL_DATA_TYPE_FP16 Hccl HcclHandle HcclServerConfig
        HcclServerType Hypot IsBasicBlockInSoftMax IsFinite IsInf IsInfConfig IsNan IsNanConfig LayerNorm
        LayerNormConfig LayerNormGrad LayerNormGradBeta LayerNormGradShapeInfo LayerNormPara Lgamma Log Log10 Log2
        LogSoftMax LogicalAnd LogicalAndConfig LogicalAnds LogicalAndsConfig LogicalNot LogicalNotConfig LogicalOr
        LogicalOrConfig LogicalOrs LogicalOrsConfig LogicalXor LogicalXorConfig Mean MeanParams MrgSortSrcList Normalize
        NormalizeConfig NormalizePara Pad PadParams Pattern PhiloxRandom PhiloxRandomParams Power PowerAlgo PowerConfig
        Quantize QuantizeConfig QuantizeParams QuantizePolicy ReGlu ReduceAll ReduceAny ReduceMean ReducePattern
        ReduceProd ReduceXorSum Rint RintConfig RmsNorm Round ScopeType SelectWithBytesMaskShapeInfo SetHcclContext
        Sigmoid Sign Silu SimpleSoftMax Sin SinAlgo SinConfig SinCos SinCosConfig Sinh SoftMax SoftMaxParams
        SoftMaxShapeInfo SoftmaxConfig SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV3 SoftmaxGrad SoftmaxGradFront
        SoftmaxMode Sort SortConfig SortType Sum SumParams SwiGLU Swish Tan Tanh TanhAlgo TanhConfig TopK TopKAlgo
        TopKConfig TopKInfo TopKMode TopKOrder TransData TransDataConfig TransDataParams TransposeType Trunc UnPad
        UnPadParams WelfordFinalize WelfordFinalizeConfig WelfordFinalizePara WelfordUpdate WelfordUpdateConfig
        WelfordUpdateParam Where Xor`,
    },
    {
      part: "Ascend C's API for the cube unit",
      names: `
        AippInputFormat AippParams BatchMode BatchOutMode BroadCastVecToMM CFG_MDL CFG_NORM CFG_NZ CFG_ROW_MAJOR
        CO2Layout Conv2D Conv2dParams Conv3D Conv3DBackpropFilter Conv3DBackpropInput CreateCubeResGroup CubeFormat
        CubeGroupMsgHead CubeMsgBody CubeMsgState CubeResGroupHandle DataCopyCO12DstParams DataCopyEnhancedParams
        DataCopyL1ToUB Dn2NzParams Fixpipe FixpipeConfig FixpipeParamsArch3510 FixpipeParamsM300 FixpipeParamsV220
        FmatrixMode Gemm GetBasicConfig GetIBShareNormConfig GetMDLConfig GetMMConfig GetNormalConfig
        GetSpecialMDLConfig GroupBarrier HF32Mode HF32TransMode InitConstValue InitConstValueParams IsResetLoad3dConfig
        KfcWorkspace Load2DBitModeParam Load3DBitModeParam LoadData LoadData2DMxParams LoadData2DParams
        LoadData2DParamsV2 LoadData2dParams LoadData2dTransposeParams LoadData2dTransposeParamsV2 LoadData3DParamsV1
        LoadData3DParamsV2 LoadData3DParamsV2Pro LoadDataRepeatParam LoadDataRepeatParamWithStride LoadDataUnzip
        LoadDataWithSparse LoadDataWithStride LoadDataWithTranspose LoadImageToLocal LoadImageToLocalParams
        LoadUnzipIndex Matmul MatmulCallBackFunc MatmulConfig MatmulConfigMode MatmulType Mmad MmadBitModeParams MmadMx
        MmadParams MmadWithSparse PIPE_FIX PIPE_M PIPE_MTE1 PipeMode REGIST_MATMUL_OBJ SetAippFunctions
        SetFMatrixBitModeParams SetFixPipeAddr SetFixPipeClipRelu SetFixPipeConfig SetFixpipeNz2ndFlag
        SetFixpipePreQuantFlag SetFmatrix SetHF32Mode SetHF32TransMode SetLoadDataBoundary SetLoadDataPaddingValue
        SetLoadDataRepeat SetLoadDataRepeatWithStride SetMMColumnMajor SetMMLayoutTransform SetMMRowMajor TSCM`,
    },
    {
      part: "Ascend C's host and tiling API",
      instead: 'Work out the tiling in the notebook, and pass it to launch as arguments.',
      names: `
        ASCENDC_TPL_ARGS_DECL ASCENDC_TPL_ARGS_SEL ASCENDC_TPL_BOOL_DECL ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_DATATYPE_DECL
        ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DETERMINISTIC_SEL ASCENDC_TPL_DTYPE_DECL ASCENDC_TPL_DTYPE_SEL
        ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_KERNEL_TYPE_SEL
        ASCENDC_TPL_SEL ASCENDC_TPL_SEL_PARAM ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_TILING_STRUCT_SEL
        ASCENDC_TPL_UINT_DECL ASCENDC_TPL_UINT_SEL BEGIN_TILING_DATA_DEF BatchMatmulGetTmpBufSize
        BatchMatmulGetTmpBufSizeV2 BatchMatmulTiling BatchNormTiling BroadcastTiling COPY_TILING_WITH_ARRAY
        COPY_TILING_WITH_STRUCT ConfusionTransposeTiling ContextBuilder ConvFormat CoreMemType DEVICE_IMPL_OP_OPTILING
        DataType DeepNormTiling DequantType DeviceOpImplRegister END_TILING_DATA_DEF EncodeTilingKey GET_TILING_DATA
        GET_TILING_DATA_MEMBER GET_TILING_DATA_PTR_WITH_STRUCT GET_TILING_DATA_WITH_STRUCT GET_TPL_TILING_KEY GemmTiling
        GetAcosMaxMinTmpSize GetAcosTmpBufferFactorSize GetAcoshMaxMinTmpSize GetAcoshTmpBufferFactorSize
        GetAntiQuantizeMaxMinTmpSize GetAntiQuantizeTmpBufferFactorSize GetArangeMaxMinTmpSize
        GetArithProgressionMaxMinTmpSize GetAscendAntiQuantMaxMinTmpSize GetAscendAntiQuantMaxTmpSize
        GetAscendAntiQuantMinTmpSize GetAscendAntiQuantTmpBufferFactorSize GetAscendDequantMaxMinTmpSize
        GetAscendDequantTmpBufferFactorSize GetAscendQuantMaxMinTmpSize GetAscendQuantTmpBufferFactorSize
        GetAsinMaxMinTmpSize GetAsinTmpBufferFactorSize GetAsinhMaxMinTmpSize GetAsinhTmpBufferFactorSize
        GetAtanMaxMinTmpSize GetAtanTmpBufferFactorSize GetAtanhMaxMinTmpSize GetAtanhTmpBufferFactorSize
        GetAxpyMaxMinTmpSize GetAxpyTmpBufferFactorSize GetBatchNormMaxMinTmpSize GetBatchNormNDTilingInfo
        GetBitwiseAndMaxMinTmpSize GetBitwiseAndTmpBufferFactorSize GetBitwiseNotMaxMinTmpSize
        GetBitwiseNotTmpBufferFactorSize GetBitwiseOrMaxMinTmpSize GetBitwiseOrTmpBufferFactorSize
        GetBitwiseXorMaxMinTmpSize GetBitwiseXorTmpBufferFactorSize GetBroadCastMaxMinTmpSize GetBroadcastTilingInfo
        GetCeilMaxMinTmpSize GetCeilTmpBufferFactorSize GetClampMaxMinTmpSize GetClampTmpBufferFactorSize
        GetConcatTmpSize GetConfusionTransposeMaxMinTmpSize GetConfusionTransposeOnlyTilingInfo
        GetConfusionTransposeTilingInfo GetConv2dTiling GetCosMaxMinTmpSize GetCosTmpBufferFactorSize
        GetCoshMaxMinTmpSize GetCoshTmpBufferFactorSize GetCumSumMaxMinTmpSize GetDeepNormMaxMinTmpSize
        GetDeepNormTilingInfo GetDequantizeMaxMinTmpSize GetDequantizeTmpBufferFactorSize GetDigammaMaxMinTmpSize
        GetDigammaTmpBufferFactorSize GetDropOutMaxMinTmpSize GetDropOutMaxTmpSize GetDropOutMinTmpSize
        GetErfMaxMinTmpSize GetErfTmpBufferFactorSize GetErfcMaxMinTmpSize GetErfcTmpBufferFactorSize
        GetExpMaxMinTmpSize GetExpTmpBufferFactorSize GetFloorMaxMinTmpSize GetFloorTmpBufferFactorSize
        GetFmaMaxMinTmpSize GetFmaTmpBufferFactorSize GetFmodMaxMinTmpSize GetFmodTmpBufferFactorSize
        GetFracMaxMinTmpSize GetFracTmpBufferFactorSize GetGeGLUMaxMinTmpSize GetGeGLUTmpBufferFactorSize
        GetGeluMaxMinTmpSize GetGeluMaxTmpSize GetGeluMinTmpSize GetGemmTiling GetGroupNormMaxMinTmpSize
        GetGroupNormNDTilingInfo GetHypotMaxMinTmpSize GetHypotTmpBufferFactorSize GetIsInfMaxMinTmpSize
        GetIsInfTmpBufferFactorSize GetIsNanMaxMinTmpSize GetIsNanTmpBufferFactorSize GetLayerNormGradBetaMaxMinTmpSize
        GetLayerNormGradBetaNDTilingInfo GetLayerNormGradMaxMinTmpSize GetLayerNormGradNDTilingInfo
        GetLayerNormMaxMinTmpSize GetLayerNormNDTilingInfo GetLayerNormNDTillingInfo GetLgammaMaxMinTmpSize
        GetLgammaTmpBufferFactorSize GetLog10MaxMinTmpSize GetLog10TmpBufferFactorSize GetLog2MaxMinTmpSize
        GetLog2TmpBufferFactorSize GetLogMaxMinTmpSize GetLogSoftMaxMaxTmpSize GetLogSoftMaxMinTmpSize
        GetLogTmpBufferFactorSize GetLogicalAndMaxMinTmpSize GetLogicalAndTmpBufferFactorSize
        GetLogicalAndsMaxMinTmpSize GetLogicalAndsTmpBufferFactorSize GetLogicalNotMaxMinTmpSize
        GetLogicalNotTmpBufferFactorSize GetLogicalOrMaxMinTmpSize GetLogicalOrTmpBufferFactorSize
        GetLogicalOrsMaxMinTmpSize GetLogicalOrsTmpBufferFactorSize GetLogicalXorMaxMinTmpSize
        GetLogicalXorTmpBufferFactorSize GetMatmulApiTiling GetMeanMaxMinTmpSize GetMeanTmpBufferFactorSize
        GetNormalizeMaxMinTmpSize GetPadMaxMinTmpSize GetPowerMaxMinTmpSize GetPowerTmpBufferFactorSize
        GetQuantizeMaxMinTmpSize GetQuantizeTmpBufferFactorSize GetReGluMaxMinTmpSize GetReduceAllMaxMinTmpSize
        GetReduceAnyMaxMinTmpSize GetReduceMaxMaxMinTmpSize GetReduceMeanMaxMinTmpSize GetReduceMinMaxMinTmpSize
        GetReduceProdMaxMinTmpSize GetReduceSumMaxMinTmpSize GetReduceXorSumMaxMinTmpSize GetRintMaxMinTmpSize
        GetRintTmpBufferFactorSize GetRmsNormMaxMinTmpSize GetRmsNormTilingInfo GetRoundMaxMinTmpSize
        GetRoundTmpBufferFactorSize GetSelectMaxMinTmpSize GetSelectMaxTmpSize GetSelectMinTmpSize
        GetSelectWithBytesMaskMaxMinTmpSize GetSelectWithBytesMaskMaxTmpSize GetSelectWithBytesMaskMinTmpSize
        GetSigmoidMaxMinTmpSize GetSignMaxMinTmpSize GetSignTmpBufferFactorSize GetSiluTmpSize GetSinCosMaxMinTmpSize
        GetSinCosTmpBufferFactorSize GetSinMaxMinTmpSize GetSinTmpBufferFactorSize GetSinhMaxMinTmpSize
        GetSinhTmpBufferFactorSize GetSoftMaxFlashMaxTmpSize GetSoftMaxFlashMinTmpSize GetSoftMaxFlashV2MaxTmpSize
        GetSoftMaxFlashV2MinTmpSize GetSoftMaxFlashV3MaxMinTmpSize GetSoftMaxGradMaxTmpSize GetSoftMaxGradMinTmpSize
        GetSoftMaxMaxTmpSize GetSoftMaxMinTmpSize GetSortMaxMinTmpSize GetSortTmpSize GetSumMaxMinTmpSize
        GetSwiGLUMaxMinTmpSize GetSwiGLUTmpBufferFactorSize GetSwishTmpSize GetTanMaxMinTmpSize
        GetTanTmpBufferFactorSize GetTanhMaxMinTmpSize GetTanhTmpBufferFactorSize GetTopKMaxMinTmpSize
        GetTransDataMaxMinTmpSize GetTransposeMaxMinTmpSize GetTransposeTilingInfo GetTruncMaxMinTmpSize
        GetTruncTmpBufferFactorSize GetUnPadMaxMinTmpSize GetWelfordFinalizeMaxMinTmpSize GetWelfordUpdateMaxMinTmpSize
        GetWhereMaxMinTmpSize GetWhereTmpBufferFactorSize GetXorMaxMinTmpSize GetXorTmpBufferFactorSize GroupNormTiling
        HcclCMDType ICPU_SET_TILING_KEY KernelRunContextHolder LayerNormGradBetaTiling LayerNormGradTiling
        LayerNormSeparateTiling LayerNormTiling LogSoftMaxTiling LogSoftMaxTilingFunc MatmulApiTiling
        MatmulApiTilingBase MatmulConfigParams MatmulGetTmpBufSize MatmulGetTmpBufSizeV2 MatrixMadType MatrixTraverse
        Mc2CcTiling Mc2CcTilingConfig Mc2InitTiling MultiCoreMatmulGetTmpBufSize MultiCoreMatmulGetTmpBufSizeV2
        MultiCoreMatmulTiling OP_ADD OpAICPUDef OpAICoreConfig OpAICoreDef OpAttrDef OpDef OpHostCPUDef OpMC2Def
        OpParamDef OpTilingRegistry PadTiling PadTilingFunc PlatformAscendC PlatformAscendCManager PlatformInfo
        REGISTER_NONE_TILING REGISTER_OP_AICORE_CONFIG REGISTER_TILING_DATA_CLASS REGISTER_TILING_DEFAULT
        REGISTER_TILING_FOR_TILINGKEY ReservedSize RmsNormTiling ScheduleType SocVersion SoftMaxFlashTilingFunc
        SoftMaxFlashV2TilingFunc SoftMaxFlashV3TilingFunc SoftMaxGradTilingFunc SoftMaxTiling SoftMaxTilingFunc
        TCubeTiling TILING_DATA_FIELD_DEF TILING_DATA_FIELD_DEF_ARR TILING_DATA_FIELD_DEF_STRUCT TILING_KEY_IS
        TILING_KEY_LIST TensorDataType TensorShape TilingContext TilingDeclareParams TilingSelectParams TopKTilingFunc
        TopkTiling UnPadTiling UnPadTilingFunc aclError aclInit aclTensor aclrtGetHardwareSyncAddr aclrtStream
        aclrtcAddNameExpr aclrtcCompileProg aclrtcCreateProg aclrtcDestroyProg aclrtcGetBinData aclrtcGetBinDataSize
        aclrtcGetCompileLog aclrtcGetCompileLogSize aclrtcGetLoweredName matmul_tiling optiling platform_ascendc`,
    },
    {
      part: "Ascend C's debugging and utility API",
      names: `
        ASC_CPU_LOG_DEBUG ASC_CPU_LOG_ERROR ASC_CPU_LOG_INFO ASC_CPU_LOG_WARNING ASSERT CheckLocalMemoryIA
        CheckLocalMemoryIAParam DataStoreBarrier DumpAccChkPoint DumpTensor GmAlloc GmFree ICPU_RUN_KF IsSameType
        KernelMode MarkStamp MetricsProfStart MetricsProfStop PRINTF PrintTimeStamp SK_BIND SetKernelMode Std
        TRACE_START TRACE_STOP Trap __trap abs add_const add_cv add_lvalue_reference add_pointer add_rvalue_reference
        add_volatile asc_dump asc_dump_cbuf asc_dump_gm asc_dump_l1buf asc_dump_reg asc_dump_ubuf asc_mark_stamp
        asc_prof_start asc_prof_stop asc_time_stamp ascendc_assert assert clock conditional enable_if integral_constant
        is_array is_base_of is_const is_convertible is_floating_point is_integral is_pointer is_reference is_same
        is_void make_tuple max min printf remove_const remove_cv remove_pointer remove_reference remove_volatile sqrt
        tuple`,
    },
    {
      part: "Ascend C's register-level API",
      instead: 'Use the calls that work on a LocalTensor.',
      names: `
        AddC AddrReg CreateAddrReg CreateMask DataCopyMode GatherB Histograms Load LoadAlign LoadUnAlign LoadUnAlignPre
        LocalMemBar MaskGenWithRegTensor MaskMergeMode MaskReg Move MoveMask MulDstAdd Pack PairReduceElem PostLiteral
        Reduce Reg RegLayout RegTensor SatMode ShiftLefts ShiftRights Squeeze Store StoreAlign StoreUnAlign
        StoreUnAlignPost SubC UnPack UnalignRegForLoad UnalignRegForStore Unsqueeze UpdateMask asc_vf_call`,
    },
    {
      part: "Ascend C's Tensor API",
      instead: 'Use LocalTensor and GlobalTensor.',
      names: `
        Capacity Coord Coshape Cosize Get GetLayoutPattern GetShape GetStride MakeCopy MakeFrameLayout MakeMemPtr
        MakeMmad MakePatternLayout MakeTensor Pointer QuantParam Rank Shape Size Slice Stride Te Tensor TensorAttribute
        ViewEngine`,
    },
    {
      part: "Ascend C's C API",
      instead: 'Use the C++ API, whose calls work on a LocalTensor.',
      names: `
        ascMutexExecuteMode asc_abs asc_abs_sub asc_abs_sync asc_add asc_add_scalar asc_add_scalar_sync asc_addc asc_and
        asc_arange asc_arange_descend asc_atomic_add asc_atomic_and asc_atomic_cas asc_atomic_dec asc_atomic_exch
        asc_atomic_inc asc_atomic_max asc_atomic_min asc_atomic_or asc_atomic_sub asc_atomic_xor asc_axpy asc_axpy_sync
        asc_bfloat162e1m2x2_rd asc_bfloat162e1m2x2_rd_v2 asc_bfloat162e1m2x2_rd_v3 asc_bfloat162e1m2x2_rd_v4
        asc_bfloat162e1m2x2_rn asc_bfloat162e1m2x2_rn_v2 asc_bfloat162e1m2x2_rn_v3 asc_bfloat162e1m2x2_rn_v4
        asc_bfloat162e1m2x2_rna asc_bfloat162e1m2x2_rna_v2 asc_bfloat162e1m2x2_rna_v3 asc_bfloat162e1m2x2_rna_v4
        asc_bfloat162e1m2x2_ru asc_bfloat162e1m2x2_ru_v2 asc_bfloat162e1m2x2_ru_v3 asc_bfloat162e1m2x2_ru_v4
        asc_bfloat162e1m2x2_rz asc_bfloat162e1m2x2_rz_v2 asc_bfloat162e1m2x2_rz_v3 asc_bfloat162e1m2x2_rz_v4
        asc_bfloat162e2m1x2_rd asc_bfloat162e2m1x2_rd_v2 asc_bfloat162e2m1x2_rd_v3 asc_bfloat162e2m1x2_rd_v4
        asc_bfloat162e2m1x2_rn asc_bfloat162e2m1x2_rn_v2 asc_bfloat162e2m1x2_rn_v3 asc_bfloat162e2m1x2_rn_v4
        asc_bfloat162e2m1x2_rna asc_bfloat162e2m1x2_rna_v2 asc_bfloat162e2m1x2_rna_v3 asc_bfloat162e2m1x2_rna_v4
        asc_bfloat162e2m1x2_ru asc_bfloat162e2m1x2_ru_v2 asc_bfloat162e2m1x2_ru_v3 asc_bfloat162e2m1x2_ru_v4
        asc_bfloat162e2m1x2_rz asc_bfloat162e2m1x2_rz_v2 asc_bfloat162e2m1x2_rz_v3 asc_bfloat162e2m1x2_rz_v4
        asc_bfloat162float asc_bfloat162float_sync asc_bfloat162float_v2 asc_bfloat162half_rd asc_bfloat162half_rd_sat
        asc_bfloat162half_rn asc_bfloat162half_rn_sat asc_bfloat162half_rna asc_bfloat162half_rna_sat
        asc_bfloat162half_ru asc_bfloat162half_ru_sat asc_bfloat162half_rz asc_bfloat162half_rz_sat
        asc_bfloat162int32_rd asc_bfloat162int32_rd_sat asc_bfloat162int32_rd_sat_v2 asc_bfloat162int32_rd_sync
        asc_bfloat162int32_rd_v2 asc_bfloat162int32_rn asc_bfloat162int32_rn_sat asc_bfloat162int32_rn_sat_v2
        asc_bfloat162int32_rn_sync asc_bfloat162int32_rn_v2 asc_bfloat162int32_rna asc_bfloat162int32_rna_sat
        asc_bfloat162int32_rna_sat_v2 asc_bfloat162int32_rna_sync asc_bfloat162int32_rna_v2 asc_bfloat162int32_ru
        asc_bfloat162int32_ru_sat asc_bfloat162int32_ru_sat_v2 asc_bfloat162int32_ru_sync asc_bfloat162int32_ru_v2
        asc_bfloat162int32_rz asc_bfloat162int32_rz_sat asc_bfloat162int32_rz_sat_v2 asc_bfloat162int32_rz_sync
        asc_bfloat162int32_rz_v2 asc_bitsort asc_bitsort_sync asc_brcb asc_brcb_sync asc_ceil asc_clear_ar_spr
        asc_clear_nthbit asc_copy asc_copy_gm2l0a asc_copy_gm2l0a_sync asc_copy_gm2l0b asc_copy_gm2l0b_sync
        asc_copy_gm2l1 asc_copy_gm2l1_align asc_copy_gm2l1_align_sync asc_copy_gm2l1_dn2nz asc_copy_gm2l1_dn2nz_sync
        asc_copy_gm2l1_nd2nz asc_copy_gm2l1_nd2nz_sync asc_copy_gm2l1_pad1 asc_copy_gm2l1_pad1_sync asc_copy_gm2l1_pad2
        asc_copy_gm2l1_pad2_sync asc_copy_gm2l1_pad3 asc_copy_gm2l1_pad3_sync asc_copy_gm2l1_pad4
        asc_copy_gm2l1_pad4_sync asc_copy_gm2l1_pad5 asc_copy_gm2l1_pad5_sync asc_copy_gm2l1_pad6
        asc_copy_gm2l1_pad6_sync asc_copy_gm2l1_pad7 asc_copy_gm2l1_pad7_sync asc_copy_gm2l1_pad8
        asc_copy_gm2l1_pad8_sync asc_copy_gm2l1_sync asc_copy_gm2ub_align asc_copy_gm2ub_align_sync asc_copy_l0c2gm
        asc_copy_l0c2gm_sync asc_copy_l0c2l1 asc_copy_l0c2l1_sync asc_copy_l0c2ub asc_copy_l0c2ub_sync asc_copy_l12bt
        asc_copy_l12bt_sync asc_copy_l12fb asc_copy_l12fb_sync asc_copy_l12gm asc_copy_l12gm_sync asc_copy_l12l0a
        asc_copy_l12l0a_mx asc_copy_l12l0a_mx_sync asc_copy_l12l0a_sync asc_copy_l12l0a_trans asc_copy_l12l0a_trans_sync
        asc_copy_l12l0a_transpose asc_copy_l12l0a_transpose_sync asc_copy_l12l0b asc_copy_l12l0b_mx
        asc_copy_l12l0b_mx_sync asc_copy_l12l0b_sparse asc_copy_l12l0b_sparse_sync asc_copy_l12l0b_sync
        asc_copy_l12l0b_trans asc_copy_l12l0b_trans_sync asc_copy_l12l0b_transpose asc_copy_l12l0b_transpose_sync
        asc_copy_l12l0c asc_copy_l12l0c_sync asc_copy_l12ub asc_copy_l12ub_sync asc_copy_sync asc_copy_ub2gm_align
        asc_copy_ub2gm_align_sync asc_create_iter_reg_b16 asc_create_iter_reg_b32 asc_create_iter_reg_b8
        asc_create_mask_b16 asc_create_mask_b32 asc_create_mask_b8 asc_cumulative_histogram_bin0
        asc_cumulative_histogram_bin1 asc_datablock_reduce_sum asc_datablock_reduce_sum_sync asc_datacache_preload
        asc_dcci_entire_all asc_dcci_entire_atomic asc_dcci_entire_out asc_dcci_entire_ub asc_dcci_single asc_dci
        asc_deintlv asc_deintlv_b16 asc_deintlv_b32 asc_deintlv_b8 asc_deq_int162b8_h asc_deq_int162b8_h_sync
        asc_deq_int162b8_l asc_deq_int162b8_l_sync asc_deq_int322half asc_deq_int322half_sync asc_div asc_div_sync
        asc_duplicate asc_duplicate_scalar asc_duplicate_sync asc_e1m2x22bfloat16 asc_e1m2x22bfloat16_v2
        asc_e1m2x22bfloat16_v3 asc_e1m2x22bfloat16_v4 asc_e2m1x22bfloat16 asc_e2m1x22bfloat16_v2 asc_e2m1x22bfloat16_v3
        asc_e2m1x22bfloat16_v4 asc_e4m32float asc_e4m32float_v2 asc_e4m32float_v3 asc_e4m32float_v4 asc_e5m22float
        asc_e5m22float_v2 asc_e5m22float_v3 asc_e5m22float_v4 asc_enable_fp8 asc_enable_hf32 asc_enable_hf32_trans
        asc_enable_hif8 asc_eq asc_eq_scalar asc_eq_scalar_sync asc_eq_sync asc_exp asc_exp_sub asc_exp_sub_v2
        asc_exp_sync asc_fill_l0a asc_fill_l0a_sync asc_fill_l0b asc_fill_l0b_sync asc_fill_l1 asc_fill_l1_sync
        asc_fill_value_config asc_float2bfloat16_rd asc_float2bfloat16_rd_sat asc_float2bfloat16_rd_sat_v2
        asc_float2bfloat16_rd_sync asc_float2bfloat16_rd_v2 asc_float2bfloat16_rn asc_float2bfloat16_rn_sat
        asc_float2bfloat16_rn_sat_v2 asc_float2bfloat16_rn_sync asc_float2bfloat16_rn_v2 asc_float2bfloat16_rna
        asc_float2bfloat16_rna_sat asc_float2bfloat16_rna_sat_v2 asc_float2bfloat16_rna_sync asc_float2bfloat16_rna_v2
        asc_float2bfloat16_ru asc_float2bfloat16_ru_sat asc_float2bfloat16_ru_sat_v2 asc_float2bfloat16_ru_sync
        asc_float2bfloat16_ru_v2 asc_float2bfloat16_rz asc_float2bfloat16_rz_sat asc_float2bfloat16_rz_sat_v2
        asc_float2bfloat16_rz_sync asc_float2bfloat16_rz_v2 asc_float2e4m3_rn asc_float2e4m3_rn_sat
        asc_float2e4m3_rn_sat_v2 asc_float2e4m3_rn_sat_v3 asc_float2e4m3_rn_sat_v4 asc_float2e4m3_rn_v2
        asc_float2e4m3_rn_v3 asc_float2e4m3_rn_v4 asc_float2e5m2_rn asc_float2e5m2_rn_sat asc_float2e5m2_rn_sat_v2
        asc_float2e5m2_rn_sat_v3 asc_float2e5m2_rn_sat_v4 asc_float2e5m2_rn_v2 asc_float2e5m2_rn_v3 asc_float2e5m2_rn_v4
        asc_float2float_rd asc_float2float_rd_sync asc_float2float_rn asc_float2float_rn_sync asc_float2float_rna
        asc_float2float_rna_sync asc_float2float_ru asc_float2float_ru_sync asc_float2float_rz asc_float2float_rz_sync
        asc_float2half asc_float2half_rd asc_float2half_rd_sat asc_float2half_rd_sat_v2 asc_float2half_rd_sync
        asc_float2half_rd_v2 asc_float2half_rn asc_float2half_rn_sat asc_float2half_rn_sat_v2 asc_float2half_rn_sync
        asc_float2half_rn_v2 asc_float2half_rna asc_float2half_rna_sat asc_float2half_rna_sat_v2 asc_float2half_rna_sync
        asc_float2half_rna_v2 asc_float2half_ro asc_float2half_ro_sat asc_float2half_ro_sat_v2 asc_float2half_ro_sync
        asc_float2half_ro_v2 asc_float2half_ru asc_float2half_ru_sat asc_float2half_ru_sat_v2 asc_float2half_ru_sync
        asc_float2half_ru_v2 asc_float2half_rz asc_float2half_rz_sat asc_float2half_rz_sat_v2 asc_float2half_rz_sync
        asc_float2half_rz_v2 asc_float2half_sync asc_float2hif8_rh asc_float2hif8_rh_sat asc_float2hif8_rh_sat_v2
        asc_float2hif8_rh_sat_v3 asc_float2hif8_rh_sat_v4 asc_float2hif8_rh_v2 asc_float2hif8_rh_v3 asc_float2hif8_rh_v4
        asc_float2hif8_rna asc_float2hif8_rna_sat asc_float2hif8_rna_sat_v2 asc_float2hif8_rna_sat_v3
        asc_float2hif8_rna_sat_v4 asc_float2hif8_rna_v2 asc_float2hif8_rna_v3 asc_float2hif8_rna_v4 asc_float2int16_rd
        asc_float2int16_rd_sat asc_float2int16_rd_sat_v2 asc_float2int16_rd_sync asc_float2int16_rd_v2
        asc_float2int16_rn asc_float2int16_rn_sat asc_float2int16_rn_sat_v2 asc_float2int16_rn_sync
        asc_float2int16_rn_v2 asc_float2int16_rna asc_float2int16_rna_sat asc_float2int16_rna_sat_v2
        asc_float2int16_rna_sync asc_float2int16_rna_v2 asc_float2int16_ru asc_float2int16_ru_sat
        asc_float2int16_ru_sat_v2 asc_float2int16_ru_sync asc_float2int16_ru_v2 asc_float2int16_rz
        asc_float2int16_rz_sat asc_float2int16_rz_sat_v2 asc_float2int16_rz_sync asc_float2int16_rz_v2
        asc_float2int32_rd asc_float2int32_rd_sat asc_float2int32_rd_sync asc_float2int32_rn asc_float2int32_rn_sat
        asc_float2int32_rn_sync asc_float2int32_rna asc_float2int32_rna_sat asc_float2int32_rna_sync asc_float2int32_ru
        asc_float2int32_ru_sat asc_float2int32_ru_sync asc_float2int32_rz asc_float2int32_rz_sat asc_float2int32_rz_sync
        asc_float2int64_rd asc_float2int64_rd_sat asc_float2int64_rd_sat_v2 asc_float2int64_rd_sync
        asc_float2int64_rd_v2 asc_float2int64_rn asc_float2int64_rn_sat asc_float2int64_rn_sat_v2
        asc_float2int64_rn_sync asc_float2int64_rn_v2 asc_float2int64_rna asc_float2int64_rna_sat
        asc_float2int64_rna_sat_v2 asc_float2int64_rna_sync asc_float2int64_rna_v2 asc_float2int64_ru
        asc_float2int64_ru_sat asc_float2int64_ru_sat_v2 asc_float2int64_ru_sync asc_float2int64_ru_v2
        asc_float2int64_rz asc_float2int64_rz_sat asc_float2int64_rz_sat_v2 asc_float2int64_rz_sync
        asc_float2int64_rz_v2 asc_floor asc_fma asc_fma_sync asc_frequency_histogram_bin0 asc_frequency_histogram_bin1
        asc_gather asc_gather_datablock asc_gather_datablock_sync asc_gather_sync asc_ge asc_ge_scalar
        asc_ge_scalar_sync asc_get_ar_spr asc_get_arch_ver asc_get_block_idx asc_get_block_num asc_get_cmp_mask
        asc_get_core_id asc_get_ctrl asc_get_ffts_base_addr asc_get_icache_preload_status asc_get_l0c2gm_prequant
        asc_get_l0c2gm_relu asc_get_l0c2gm_unitflag asc_get_mask_spr_b16 asc_get_mask_spr_b32 asc_get_phy_buf_addr
        asc_get_phy_stack_base asc_get_program_counter asc_get_reduce_max_cnt asc_get_reduce_min_cnt asc_get_rsvd_count
        asc_get_smmu_tag_version asc_get_squeeze_status asc_get_status asc_get_store_atomic_config asc_get_sub_block_id
        asc_get_sub_block_num asc_get_sys_virtual_base asc_get_system_cycle asc_get_vf_len asc_get_vms4_sr asc_gt
        asc_gt_scalar asc_gt_scalar_sync asc_gt_sync asc_half2bfloat16_rd asc_half2bfloat16_rn asc_half2bfloat16_rna
        asc_half2bfloat16_ru asc_half2bfloat16_rz asc_half2float asc_half2float_sync asc_half2float_v2 asc_half2hif8_rh
        asc_half2hif8_rh_sat asc_half2hif8_rh_sat_v2 asc_half2hif8_rh_v2 asc_half2hif8_rna asc_half2hif8_rna_sat
        asc_half2hif8_rna_sat_v2 asc_half2hif8_rna_v2 asc_half2int16_rd asc_half2int16_rd_sat asc_half2int16_rd_sync
        asc_half2int16_rn asc_half2int16_rn_sat asc_half2int16_rn_sync asc_half2int16_rna asc_half2int16_rna_sat
        asc_half2int16_rna_sync asc_half2int16_ru asc_half2int16_ru_sat asc_half2int16_ru_sync asc_half2int16_rz
        asc_half2int16_rz_sat asc_half2int16_rz_sync asc_half2int32_rd asc_half2int32_rd_sync asc_half2int32_rd_v2
        asc_half2int32_rn asc_half2int32_rn_sync asc_half2int32_rn_v2 asc_half2int32_rna asc_half2int32_rna_sync
        asc_half2int32_rna_v2 asc_half2int32_ru asc_half2int32_ru_sync asc_half2int32_ru_v2 asc_half2int32_rz
        asc_half2int32_rz_sync asc_half2int32_rz_v2 asc_half2int4x2_rd asc_half2int4x2_rd_sat asc_half2int4x2_rd_sat_v2
        asc_half2int4x2_rd_sat_v3 asc_half2int4x2_rd_sat_v4 asc_half2int4x2_rd_v2 asc_half2int4x2_rd_v3
        asc_half2int4x2_rd_v4 asc_half2int4x2_rn asc_half2int4x2_rn_sat asc_half2int4x2_rn_sat_v2
        asc_half2int4x2_rn_sat_v3 asc_half2int4x2_rn_sat_v4 asc_half2int4x2_rn_v2 asc_half2int4x2_rn_v3
        asc_half2int4x2_rn_v4 asc_half2int4x2_rna asc_half2int4x2_rna_sat asc_half2int4x2_rna_sat_v2
        asc_half2int4x2_rna_sat_v3 asc_half2int4x2_rna_sat_v4 asc_half2int4x2_rna_v2 asc_half2int4x2_rna_v3
        asc_half2int4x2_rna_v4 asc_half2int4x2_ru asc_half2int4x2_ru_sat asc_half2int4x2_ru_sat_v2
        asc_half2int4x2_ru_sat_v3 asc_half2int4x2_ru_sat_v4 asc_half2int4x2_ru_v2 asc_half2int4x2_ru_v3
        asc_half2int4x2_ru_v4 asc_half2int4x2_rz asc_half2int4x2_rz_sat asc_half2int4x2_rz_sat_v2
        asc_half2int4x2_rz_sat_v3 asc_half2int4x2_rz_sat_v4 asc_half2int4x2_rz_v2 asc_half2int4x2_rz_v3
        asc_half2int4x2_rz_v4 asc_half2int8 asc_half2int8_rd asc_half2int8_rd_sat asc_half2int8_rd_sat_v2
        asc_half2int8_rd_sync asc_half2int8_rd_v2 asc_half2int8_rn asc_half2int8_rn_sat asc_half2int8_rn_sat_v2
        asc_half2int8_rn_sync asc_half2int8_rn_v2 asc_half2int8_rna asc_half2int8_rna_sat asc_half2int8_rna_sat_v2
        asc_half2int8_rna_sync asc_half2int8_rna_v2 asc_half2int8_ru asc_half2int8_ru_sat asc_half2int8_ru_sat_v2
        asc_half2int8_ru_sync asc_half2int8_ru_v2 asc_half2int8_rz asc_half2int8_rz_sat asc_half2int8_rz_sat_v2
        asc_half2int8_rz_sync asc_half2int8_rz_v2 asc_half2int8_sync asc_half2uint8_rd asc_half2uint8_rd_sat
        asc_half2uint8_rd_sat_v2 asc_half2uint8_rd_v2 asc_half2uint8_rn asc_half2uint8_rn_sat asc_half2uint8_rn_sat_v2
        asc_half2uint8_rn_v2 asc_half2uint8_rna asc_half2uint8_rna_sat asc_half2uint8_rna_sat_v2 asc_half2uint8_rna_v2
        asc_half2uint8_ru asc_half2uint8_ru_sat asc_half2uint8_ru_sat_v2 asc_half2uint8_ru_v2 asc_half2uint8_rz
        asc_half2uint8_rz_sat asc_half2uint8_rz_sat_v2 asc_half2uint8_rz_v2 asc_hif82float asc_hif82float_v2
        asc_hif82float_v3 asc_hif82float_v4 asc_hif82half asc_hif82half_v2 asc_icache_preload asc_init asc_int162float
        asc_int162float_v2 asc_int162half asc_int162half_rd asc_int162half_rd_sync asc_int162half_rn
        asc_int162half_rn_sync asc_int162half_rna asc_int162half_rna_sync asc_int162half_ru asc_int162half_ru_sync
        asc_int162half_rz asc_int162half_rz_sync asc_int162half_sync asc_int162int32 asc_int162int32_v2 asc_int162uint32
        asc_int162uint32_v2 asc_int162uint8 asc_int162uint8_sat asc_int162uint8_sat_v2 asc_int162uint8_v2
        asc_int322float asc_int322float_rd asc_int322float_rd_sync asc_int322float_rn asc_int322float_rn_sync
        asc_int322float_rna asc_int322float_rna_sync asc_int322float_ru asc_int322float_ru_sync asc_int322float_rz
        asc_int322float_rz_sync asc_int322float_sync asc_int322int16 asc_int322int16_sat asc_int322int16_sat_v2
        asc_int322int16_v2 asc_int322int64 asc_int322int64_v2 asc_int322uint16 asc_int322uint16_sat
        asc_int322uint16_sat_v2 asc_int322uint16_v2 asc_int322uint8 asc_int322uint8_sat asc_int322uint8_sat_v2
        asc_int322uint8_sat_v3 asc_int322uint8_sat_v4 asc_int322uint8_v2 asc_int322uint8_v3 asc_int322uint8_v4
        asc_int4x22bfloat16 asc_int4x22bfloat16_v2 asc_int4x22bfloat16_v3 asc_int4x22bfloat16_v4 asc_int4x22half
        asc_int4x22half_v2 asc_int4x22half_v3 asc_int4x22half_v4 asc_int4x22int16 asc_int4x22int16_v2
        asc_int4x22int16_v3 asc_int4x22int16_v4 asc_int642float_rd asc_int642float_rd_v2 asc_int642float_rn
        asc_int642float_rn_v2 asc_int642float_rna asc_int642float_rna_v2 asc_int642float_ru asc_int642float_ru_v2
        asc_int642float_rz asc_int642float_rz_v2 asc_int642int32 asc_int642int32_sat asc_int642int32_sat_v2
        asc_int642int32_v2 asc_int82half asc_int82half_v2 asc_int82int16 asc_int82int16_v2 asc_int82int32
        asc_int82int32_v2 asc_int82int32_v3 asc_int82int32_v4 asc_intlv asc_intlv_b16 asc_intlv_b32 asc_intlv_b8
        asc_l13d_fmatrix_config asc_le asc_le_scalar asc_le_scalar_sync asc_le_sync asc_leakyrelu asc_ln asc_load
        asc_load3d_v2_config asc_load_image_to_cbuf asc_load_image_to_cbuf_sync asc_load_l2_cache_mode asc_loadalign
        asc_loadalign_brc asc_loadalign_brc_datablock asc_loadalign_brc_datablock_postupdate asc_loadalign_brc_elem
        asc_loadalign_brc_elem2datablock asc_loadalign_brc_elem2datablock_postupdate asc_loadalign_brc_elem_postupdate
        asc_loadalign_brc_postupdate asc_loadalign_brc_postupdate_v2 asc_loadalign_brc_postupdate_v3
        asc_loadalign_brc_v2 asc_loadalign_brc_v3 asc_loadalign_deintlv asc_loadalign_deintlv_postupdate
        asc_loadalign_downsample asc_loadalign_downsample_postupdate asc_loadalign_postupdate asc_loadalign_unpack
        asc_loadalign_unpack4 asc_loadalign_unpack4_postupdate asc_loadalign_unpack_postupdate
        asc_loadalign_unpack_postupdate_v2 asc_loadalign_unpack_v2 asc_loadalign_upsample
        asc_loadalign_upsample_postupdate asc_loadunalign asc_loadunalign_postupdate asc_loadunalign_pre asc_lock
        asc_log asc_log_sync asc_lt asc_lt_scalar asc_lt_scalar_sync asc_lt_sync asc_madd asc_max asc_max_scalar
        asc_max_scalar_sync asc_mem_bar asc_min asc_min_scalar asc_min_scalar_sync asc_min_sync asc_mmad asc_mmad_mx
        asc_mmad_mx_sync asc_mmad_s4 asc_mmad_s4_sync asc_mmad_sparse asc_mmad_sparse_sync asc_mmad_sync asc_mrgsort4
        asc_mrgsort4_sync asc_mul asc_mul_add asc_mul_add_relu asc_mul_add_relu_sync asc_mul_add_sync
        asc_mul_cast_half2int8 asc_mul_cast_half2int8_sync asc_mul_cast_half2uint8 asc_mul_cast_half2uint8_sync
        asc_mul_scalar asc_mul_scalar_sync asc_mul_sync asc_mull asc_muls asc_muls_v2 asc_ndim_copy_gm2ub
        asc_ndim_pad_count_config asc_ne asc_ne_scalar asc_ne_scalar_sync asc_ne_sync asc_neg asc_not asc_not_sync
        asc_or asc_or_sync asc_pack asc_pack_to_high asc_pack_to_low asc_pack_v2 asc_pair_reduce_sum asc_prelu asc_rcp
        asc_rcp_sync asc_reduce_max asc_reduce_max_datablock asc_reduce_min asc_reduce_min_datablock asc_reduce_sum
        asc_reduce_sum_datablock asc_relu asc_relu_sync asc_repeat_reduce_max_index_value
        asc_repeat_reduce_max_index_value_sync asc_repeat_reduce_max_only_index asc_repeat_reduce_max_only_index_sync
        asc_repeat_reduce_max_only_value asc_repeat_reduce_max_only_value_sync asc_repeat_reduce_max_value_index
        asc_repeat_reduce_max_value_index_sync asc_repeat_reduce_min_index_value asc_repeat_reduce_min_index_value_sync
        asc_repeat_reduce_min_only_index asc_repeat_reduce_min_only_index_sync asc_repeat_reduce_min_only_value
        asc_repeat_reduce_min_only_value_sync asc_repeat_reduce_min_value_index asc_repeat_reduce_min_value_index_sync
        asc_repeat_reduce_sum asc_repeat_reduce_sum_sync asc_rint asc_round asc_scatter asc_select
        asc_set_atomic_max_bfloat asc_set_atomic_max_float asc_set_atomic_max_float16 asc_set_atomic_max_int
        asc_set_atomic_max_int16 asc_set_atomic_max_int8 asc_set_atomic_min_bfloat asc_set_atomic_min_float
        asc_set_atomic_min_float16 asc_set_atomic_min_int asc_set_atomic_min_int16 asc_set_atomic_min_int8
        asc_set_cmp_mask asc_set_copy_pad_val asc_set_ctrl asc_set_deq_scale asc_set_ffts_base_addr asc_set_fp32_mode
        asc_set_gm2l1_loop1_stride asc_set_gm2l1_loop2_stride asc_set_gm2l1_loop_size asc_set_gm2l1_nz_para
        asc_set_gm2l1_pad asc_set_gm2ub_loop1_stride asc_set_gm2ub_loop2_stride asc_set_gm2ub_loop_size
        asc_set_l0c2gm_channel_para asc_set_l0c2gm_config asc_set_l0c2gm_lrelu_alpha asc_set_l0c2gm_nz2nd
        asc_set_l0c2gm_quant_post asc_set_l0c2gm_relu_alpha asc_set_l0c_copy_params asc_set_l0c_copy_prequant
        asc_set_l12l0_padding_val asc_set_l13d_fmatrix asc_set_l13d_fmatrix_b asc_set_l13d_padding asc_set_l13d_rpt
        asc_set_l13d_size asc_set_l3d_rpt_b asc_set_mask_count asc_set_mask_norm asc_set_mmad_direction_m
        asc_set_mmad_direction_n asc_set_ndim_loop0_stride asc_set_ndim_loop1_stride asc_set_ndim_loop2_stride
        asc_set_ndim_loop3_stride asc_set_ndim_loop4_stride asc_set_nthbit asc_set_store_atomic_config_v1
        asc_set_store_atomic_config_v2 asc_set_ub2gm_loop1_stride asc_set_ub2gm_loop2_stride asc_set_ub2gm_loop_size
        asc_set_va_reg asc_set_vector_mask asc_sflbits asc_shiftleft asc_shiftleft_scalar asc_shiftleft_sync
        asc_shiftright asc_shiftright_round asc_shiftright_round_sync asc_shiftright_scalar asc_shiftright_sync asc_sqrt
        asc_sqrt_sync asc_squeeze asc_squeeze_v2 asc_squeeze_with_status asc_store asc_store_atomic_config asc_store_dev
        asc_store_l2_cache_mode asc_storealign asc_storealign_1st asc_storealign_1st_postupdate asc_storealign_intlv
        asc_storealign_pack asc_storealign_pack_postupdate asc_storealign_pack_postupdate_v2 asc_storealign_pack_quarter
        asc_storealign_pack_quarter_postupdate asc_storealign_pack_v2 asc_storealign_postupdate asc_storeunalign
        asc_storeunalign_post asc_storeunalign_post_postupdate asc_storeunalign_postupdate asc_sub asc_sub_relu
        asc_sub_relu_sync asc_sub_sync asc_subc asc_sync asc_sync_block_arrive asc_sync_block_wait asc_sync_data_barrier
        asc_sync_inter_arrive asc_sync_inter_wait asc_sync_intra_arrive asc_sync_intra_wait asc_sync_mte2 asc_sync_mte3
        asc_sync_notify asc_sync_pipe asc_sync_subblock_arrive asc_sync_subblock_wait asc_sync_vec asc_sync_wait
        asc_transpose asc_transpose_sync asc_transto5hd_b16 asc_transto5hd_b16_sync asc_transto5hd_b32
        asc_transto5hd_b32_sync asc_transto5hd_b8 asc_transto5hd_b8_sync asc_trunc asc_ub_dcci_single asc_uint162uint32
        asc_uint162uint32_v2 asc_uint162uint8 asc_uint162uint8_sat asc_uint162uint8_sat_v2 asc_uint162uint8_v2
        asc_uint322int16 asc_uint322int16_sat asc_uint322int16_sat_v2 asc_uint322int16_v2 asc_uint322uint16
        asc_uint322uint16_sat asc_uint322uint16_sat_v2 asc_uint322uint16_v2 asc_uint322uint8 asc_uint322uint8_sat
        asc_uint322uint8_sat_v2 asc_uint322uint8_sat_v3 asc_uint322uint8_sat_v4 asc_uint322uint8_v2 asc_uint322uint8_v3
        asc_uint322uint8_v4 asc_uint82half asc_uint82half_v2 asc_uint82uint16 asc_uint82uint16_v2 asc_uint82uint32
        asc_uint82uint32_v2 asc_uint82uint32_v3 asc_uint82uint32_v4 asc_unlock asc_unpack_lower asc_unpack_upper
        asc_unsqueeze asc_update_addr_reg_b16 asc_update_addr_reg_b32 asc_update_addr_reg_b8 asc_update_mask_b16
        asc_update_mask_b32 asc_update_mask_b8 asc_vdeq_int162b8_h asc_vdeq_int162b8_h_sync asc_vdeq_int162b8_l
        asc_vdeq_int162b8_l_sync asc_xor`,
    },
    {
      part: "Ascend C's SIMT API",
      names: `
        __asc_cvt_float2_to_fp8x2 __bfloat1622float2 __bfloat162bfloat162 __bfloat162bfloat16_rd __bfloat162bfloat16_rn
        __bfloat162bfloat16_rna __bfloat162bfloat16_ru __bfloat162bfloat16_rz __bfloat162float __bfloat162half_rd
        __bfloat162half_rd_sat __bfloat162half_rn __bfloat162half_rn_sat __bfloat162half_rna __bfloat162half_rna_sat
        __bfloat162half_ru __bfloat162half_ru_sat __bfloat162half_rz __bfloat162half_rz_sat __bfloat162int_rd
        __bfloat162int_rn __bfloat162int_rna __bfloat162int_ru __bfloat162int_rz __bfloat162ll_rd __bfloat162ll_rn
        __bfloat162ll_rna __bfloat162ll_ru __bfloat162ll_rz __bfloat162uint_rd __bfloat162uint_rn __bfloat162uint_rna
        __bfloat162uint_ru __bfloat162uint_rz __bfloat162ull_rd __bfloat162ull_rn __bfloat162ull_rna __bfloat162ull_ru
        __bfloat162ull_rz __brev __byte_perm __clz __cvta_generic_to_global __cvta_generic_to_local
        __cvta_generic_to_ubuf __cvta_global_to_generic __cvta_local_to_generic __cvta_ubuf_to_generic __e4m3x22float2
        __e5m2x22float2 __fdividef __ffs __float22bfloat162_rd __float22bfloat162_rd_sat __float22bfloat162_rn
        __float22bfloat162_rn_sat __float22bfloat162_rna __float22bfloat162_rna_sat __float22bfloat162_ru
        __float22bfloat162_ru_sat __float22bfloat162_rz __float22bfloat162_rz_sat __float22half2_rd
        __float22half2_rd_sat __float22half2_rn __float22half2_rn_sat __float22half2_rna __float22half2_rna_sat
        __float22half2_ro __float22half2_ro_sat __float22half2_ru __float22half2_ru_sat __float22half2_rz
        __float22half2_rz_sat __float22hif82_rh __float22hif82_rh_sat __float22hif82_rna __float22hif82_rna_sat
        __float2bfloat16 __float2bfloat162_rn __float2bfloat16_rd __float2bfloat16_rd_sat __float2bfloat16_rn
        __float2bfloat16_rn_sat __float2bfloat16_rna __float2bfloat16_rna_sat __float2bfloat16_ru
        __float2bfloat16_ru_sat __float2bfloat16_rz __float2bfloat16_rz_sat __float2float_rd __float2float_rn
        __float2float_rna __float2float_ru __float2float_rz __float2half __float2half_rd __float2half_rd_sat
        __float2half_rn __float2half_rn_sat __float2half_rna __float2half_rna_sat __float2half_ro __float2half_ro_sat
        __float2half_ru __float2half_ru_sat __float2half_rz __float2half_rz_sat __float2int_rd __float2int_rn
        __float2int_rna __float2int_ru __float2int_rz __float2ll_rd __float2ll_rn __float2ll_rna __float2ll_ru
        __float2ll_rz __float2uint_rd __float2uint_rn __float2uint_rna __float2uint_ru __float2uint_rz __float2ull_rd
        __float2ull_rn __float2ull_rna __float2ull_ru __float2ull_rz __float_as_int __float_as_uint
        __floats2bfloat162_rn __floats2half2_rn __habs __habsx2 __hadd __haddx2 __half22float2 __half22hif82_rh
        __half22hif82_rh_sat __half22hif82_rna __half22hif82_rna_sat __half2bfloat16_rd __half2bfloat16_rn
        __half2bfloat16_rna __half2bfloat16_ru __half2bfloat16_rz __half2float __half2half_rd __half2half_rn
        __half2half_rna __half2half_ru __half2half_rz __half2int_rd __half2int_rn __half2int_rna __half2int_ru
        __half2int_rz __half2ll_rd __half2ll_rn __half2ll_rna __half2ll_ru __half2ll_rz __half2uint_rd __half2uint_rn
        __half2uint_rna __half2uint_ru __half2uint_rz __half2ull_rd __half2ull_rn __half2ull_rna __half2ull_ru
        __half2ull_rz __halves2bfloat162 __halves2half2 __hbequx2 __hbeqx2 __hbgeux2 __hbgex2 __hbgtux2 __hbgtx2
        __hbleux2 __hblex2 __hbltux2 __hbltx2 __hbneux2 __hbnex2 __hcmadd __hdiv __hdivx2 __heq __hequ __hequx2
        __hequx2_mask __heqx2 __heqx2_mask __hfma __hfma_relu __hfmax2 __hfmax2_relu __hge __hgeu __hgeux2 __hgeux2_mask
        __hgex2 __hgex2_mask __hgt __hgtu __hgtux2 __hgtux2_mask __hgtx2 __hgtx2_mask __hif822float2 __hif822half2
        __high2bfloat16 __high2bfloat162 __high2float __high2half __high2half2 __highs2bfloat162 __highs2half2 __hisinf
        __hisnan __hle __hleu __hleux2 __hleux2_mask __hlex2 __hlex2_mask __hlt __hltu __hltux2 __hltux2_mask __hltx2
        __hltx2_mask __hmax __hmax_nan __hmaxx2 __hmaxx2_nan __hmin __hmin_nan __hminx2 __hminx2_nan __hmul __hmulx2
        __hne __hneg __hnegx2 __hneu __hneux2 __hneux2_mask __hnex2 __hnex2_mask __hsub __hsubx2 __int2bfloat16_rd
        __int2bfloat16_rn __int2bfloat16_rna __int2bfloat16_ru __int2bfloat16_rz __int2float_rd __int2float_rn
        __int2float_rna __int2float_ru __int2float_rz __int2half_rd __int2half_rd_sat __int2half_rn __int2half_rn_sat
        __int2half_rna __int2half_rna_sat __int2half_ru __int2half_ru_sat __int2half_rz __int2half_rz_sat __int_as_float
        __isGlobal __isLocal __isUbuf __isnanx2 __ll2bfloat16_rd __ll2bfloat16_rn __ll2bfloat16_rna __ll2bfloat16_ru
        __ll2bfloat16_rz __ll2float_rd __ll2float_rn __ll2float_rna __ll2float_ru __ll2float_rz __ll2half_rd
        __ll2half_rn __ll2half_rna __ll2half_ru __ll2half_rz __low2bfloat16 __low2bfloat162 __low2float __low2half
        __low2half2 __lowhigh2highlow __lows2bfloat162 __lows2half2 __mul24 __mul64hi __mul_i32toi64 __mulhi __popc
        __rhadd __sad __saturatef __uhadd __uint2bfloat16_rd __uint2bfloat16_rn __uint2bfloat16_rna __uint2bfloat16_ru
        __uint2bfloat16_rz __uint2float_rd __uint2float_rn __uint2float_rna __uint2float_ru __uint2float_rz
        __uint2half_rd __uint2half_rd_sat __uint2half_rn __uint2half_rn_sat __uint2half_rna __uint2half_rna_sat
        __uint2half_ru __uint2half_ru_sat __uint2half_rz __uint2half_rz_sat __uint_as_float __ull2bfloat16_rd
        __ull2bfloat16_rn __ull2bfloat16_rna __ull2bfloat16_ru __ull2bfloat16_rz __ull2float_rd __ull2float_rn
        __ull2float_rna __ull2float_ru __ull2float_rz __ull2half_rd __ull2half_rn __ull2half_rna __ull2half_ru
        __ull2half_rz __umul24 __umul64hi __umulhi __urhadd __usad __ushort_as_bfloat16 __ushort_as_half acosf acoshf
        asc_activemask asc_all asc_any asc_ballot asc_dcci_entire asc_ldca asc_ldcg asc_nop asc_reduce_add asc_shfl
        asc_shfl_down asc_shfl_up asc_shfl_xor asc_stcg asc_stwt asc_syncthreads asc_threadfence asc_threadfence_block
        asinf asinhf atan2f atanf atanhf binary_partition blockDim blockIdx cbrtf ceilf coalesced_group
        coalesced_threads copysignf cosf coshf cospif cyl_bessel_i0f cyl_bessel_i1f dim3 erfcf erfcinvf erfcxf erff
        erfinvf exp10f exp2f expf expm1f fabsf fdimf fdividef floorf fmaf fmaxf fminf fmodf frexpf gridDim h2ceil h2cos
        h2exp h2exp10 h2exp2 h2floor h2log h2log10 h2log2 h2rcp h2rint h2rsqrt h2sin h2sqrt h2tanh h2trunc hceil hcos
        hexp hexp10 hexp2 hfloor hlog hlog10 hlog2 hrcp hrint hrsqrt hsin hsqrt htanh htrunc hypotf ilogbf isfinite
        isinf isnan j0f j1f jnf labs laneid lanemask_eq lanemask_ge lanemask_gt lanemask_le lanemask_lt ldexpf lgammaf
        llabs llmax llmin llrintf llroundf log10f log1pf log2f logbf logf lrintf lroundf modff nearbyintf nextafterf
        norm3df norm4df normcdff normcdfinvf normf powf rcbrtf remainderf remquof rhypotf rintf rnorm3df rnorm4df rnormf
        roundf rsqrtf scalblnf scalbnf signbit sincosf sincospif sinf sinhf sinpif sqrtf tanf tanhf tanpif tgammaf
        this_thread_block threadIdx thread_block thread_block_tile tiled_partition truncf ullmax ullmin umax umin
        warpSize y0f y1f ynf`,
    },
  ],
};
