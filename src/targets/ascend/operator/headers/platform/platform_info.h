// The device's figures, as the graph engine offers them. `operator/platform.ts` has the answers.
#pragma once
#include <cstdint>
#include <string>

#include "kernelscope/ask.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    uint32_t GetCoreNum() const { return __ks::call("platform.figure", "vectorCores"); }
    uint32_t GetCoreNumByType(const std::string& type) const
    {
        return __ks::call("platform.figure", type == "VectorCore" ? "vectorCores" : "cubeCores");
    }
    void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const
    {
        bytes = __ks::call("platform.memory", static_cast<int>(memory));
    }
    bool GetPlatformRes(const std::string&, const std::string&, std::string&) const { __KS_NOT_MODELLED("GetPlatformRes"); }
    bool GetPlatformResWithLock(const std::string&, const std::string&, std::string&) const { __KS_NOT_MODELLED("GetPlatformResWithLock"); }
};

}

namespace __ks {
inline fe::PlatFormInfos platformInfo;
}
