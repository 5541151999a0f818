// The host's side of Arange.
#pragma once
#include "kernelscope/answers.h"

namespace AscendC {

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { __ks::answerSizes("GetArangeMaxMinTmpSize", maxValue, minValue); }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { GetArangeMaxMinTmpSize(maxValue, minValue); }

}
