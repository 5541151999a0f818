// The cube's basic calls. The simulator checks their types when a call is reached, as it does for TypeScript.
#pragma once
#include "kernelscope/cube_parameters.h"

namespace __ks {

/** A call of the table that has no template flags. */
template <typename... A>
inline void callPlain(const char* name, const A&... arguments) { call(name, listOf(), arguments...); }

template <typename... Tensors>
inline void fixpipe(AscendC::CO2Layout format, const AscendC::FixpipeParamsV220& params, const Tensors&... tensors)
{
    callPlain("Fixpipe", tensors..., params.__fields(), recordOf(__KS_NAMED(format)));
}

template <AscendC::CO2Layout layout, typename... Tensors>
inline void fixpipe(AscendC::CO2Layout format, const AscendC::FixpipeParamsArch3510<layout>& p, const Tensors&... tensors)
{
    callPlain("Fixpipe", tensors...,
        recordOf("nSize", p.nSize, "mSize", p.mSize, "srcStride", p.srcStride, "dstStride", p.dstStride, "reluEn", p.reluEn, "quantPre",
            named(p.quantPre), "deqScalar", p.deqScalar, "unitFlag", p.unitFlag, "isChannelSplit", p.isChannelSplit, "dualDstCtl", p.dualDstCtl,
            "params", p.params.__fields()),
        recordOf(__KS_NAMED(format)));
}

}

namespace AscendC {

/** A call on two tensors and a struct. Its template arguments are the tensors' types. */
#define __KS_MOVE(Name, Dst, Src, Params) \
    template <typename T = void, typename U = void> \
    inline void Name(__ks::Dst dst, __ks::Src src, const Params& params) { __ks::callPlain(#Name, dst, src, params.__fields()); }
__KS_MOVE(DataCopy, Local, Global, Nd2NzParams)
__KS_MOVE(DataCopy, Local, Local, DataCopyCO12DstParams)
__KS_MOVE(DataCopy, Global, Local, DataCopyCO12DstParams)
__KS_MOVE(LoadData, Local, Local, LoadData2DParams)
__KS_MOVE(LoadData, Local, Global, LoadData2DParams)
__KS_MOVE(LoadData, Local, Local, LoadData2DParamsV2)
__KS_MOVE(LoadData, Local, Global, LoadData2DParamsV2)
__KS_MOVE(LoadDataWithTranspose, Local, Local, LoadData2dTransposeParams)
#undef __KS_MOVE

// These two structs are deduced, since a brace list of eight stands for Nd2NzParams or LoadData2DParamsV2.

template <typename T = void, typename Params, std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, int> = 0>
inline void DataCopy(__ks::Local dst, __ks::Global src, const Params& params) { __ks::callPlain("DataCopy", dst, src, params.__fields()); }

template <typename T = void, typename Params, std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV2Pro>, int> = 0>
inline void LoadData(__ks::Local dst, __ks::Local src, const Params& params) { __ks::callPlain("LoadData", dst, src, params.__fields()); }

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<std::remove_cv_t<T>>& params)
{
    params.__load("LoadData", dst, src, config.isSetFMatrix, config.isSetPadding);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
inline void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<std::remove_cv_t<T>>& params)
{
    params.__load("LoadDataWithStride", dst, src, config.isSetFMatrix, config.isSetPadding);
}

template <typename... T>
inline void LoadDataWithSparse(__ks::Local dst, __ks::Local src, __ks::Local indices, const LoadData2DParams& params)
{
    __ks::callPlain("LoadDataWithSparse", dst, src, indices, params.__fields());
}

template <typename T>
inline void Fill(const LocalTensor<T>& dst, const InitConstValueParams<std::remove_cv_t<T>>& params) { __ks::callPlain("Fill", dst, params.__fields()); }
template <typename T>
inline void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<std::remove_cv_t<T>>& params)
{
    __ks::callPlain("InitConstValue", dst, params.__fields());
}

template <typename... T>
inline void Mmad(__ks::Local c, __ks::Local a, __ks::Local b, const MmadParams& params) { __ks::callPlain("Mmad", c, a, b, params.__fields()); }
template <typename... T>
inline void Mmad(__ks::Local c, __ks::Local a, __ks::Local b, __ks::Local bias, const MmadParams& params)
{
    __ks::callPlain("Mmad", c, a, b, bias, params.__fields());
}
template <typename... T>
inline void MmadWithSparse(__ks::Local c, __ks::Local a, __ks::Local b, const MmadParams& params)
{
    __ks::callPlain("MmadWithSparse", c, a, b, params.__fields());
}

// A brace list is a FixpipeParamsV220.

template <typename T = void, typename U = void, const FixpipeConfig& config = CFG_ROW_MAJOR, typename Params = FixpipeParamsV220>
inline void Fixpipe(const __ks::TensorValue& dst, __ks::Local src, const Params& params) { __ks::fixpipe(config.format, params, dst, src); }

template <typename T = void, typename U = void, const FixpipeConfig& config = CFG_ROW_MAJOR, typename Params = FixpipeParamsV220>
inline void Fixpipe(const __ks::TensorValue& dst, __ks::Local src, __ks::Local scales, const Params& params)
{
    __ks::fixpipe(config.format, params, dst, src, scales);
}

inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE], FmatrixMode mode)
{
    __ks::callPlain("SetFmatrix", l1H, l1W, __ks::listOf(padList[0], padList[1], padList[2], padList[3]), __ks::named(mode));
}
inline void SetLoadDataBoundary(uint32_t bytes) { __ks::callPlain("SetLoadDataBoundary", bytes); }
inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) { __ks::callPlain("SetLoadDataRepeat", params.__fields()); }
inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParam& params) { __ks::callPlain("SetLoadDataRepeatWithStride", params.__fields()); }
template <typename T>
inline void SetLoadDataPaddingValue(T value) { __ks::callPlain("SetLoadDataPaddingValue", __ks::dtypeOf<T>(), __ks::Scalar(value)); }

inline void SetHF32Mode(HF32Mode mode) { __ks::callPlain("SetHF32Mode", __ks::named(mode)); }
inline void SetHF32Mode(bool isOn) { __ks::callPlain("SetHF32Mode", isOn); }
inline void SetHF32TransMode(HF32TransMode mode) { __ks::callPlain("SetHF32TransMode", __ks::named(mode)); }
inline void SetHF32TransMode(bool tiesToZero) { __ks::callPlain("SetHF32TransMode", tiesToZero); }
inline void SetMMRowMajor() { __ks::callPlain("SetMMRowMajor"); }
inline void SetMMColumnMajor() { __ks::callPlain("SetMMColumnMajor"); }
inline void SetMMLayoutTransform(bool isRowMajor) { __ks::callPlain("SetMMLayoutTransform", isRowMajor); }

inline void SetFixpipePreQuantFlag(uint64_t word) { __ks::callPlain("SetFixpipePreQuantFlag", word); }
inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride)
{
    __ks::callPlain("SetFixpipeNz2ndFlag", ndNum, srcNdStride, dstNdStride);
}
template <typename T = void, bool setRelu = false>
inline void SetFixPipeConfig(__ks::Local scales, bool isUnitFlag = false)
{
    if (setRelu) __ks::lacks("SetFixPipeConfig with setRelu is part of Ascend C, and is not modelled in Kernelscope.");
    __ks::callPlain("SetFixPipeConfig", scales, isUnitFlag);
}
/** The first tensor is reserved. */
template <typename T = void>
inline void SetFixPipeConfig(__ks::Local, __ks::Local scales, bool isUnitFlag = false) { SetFixPipeConfig(scales, isUnitFlag); }

}
