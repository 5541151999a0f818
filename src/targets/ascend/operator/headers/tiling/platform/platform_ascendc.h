// The device's figures, for tiling. `operator/platform.ts` has the answers.
#pragma once
#include "platform/platform_info.h"

enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3102 = 3102,
    DAV_3113 = 3113, DAV_3510 = 3510, DAV_5102 = 5102, DAV_RESV = 0xFFFF,
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
    ASCEND910 = 0, ASCEND910B = 1, ASCEND310P = 2, ASCEND310B = 3, ASCEND950 = 4, ASCEND910_95 = ASCEND950,
    ASCEND910_55 = 5, ASCEND310 = 8, ASCEND910_93 = 11, KIRINX90 = 19, KIRIN9030 = 20, RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(const fe::PlatFormInfos*) {}

    uint32_t GetCoreNum() const { return figure("vectorCores"); }
    uint32_t GetCoreNumAiv() const { return figure("vectorCores"); }
    uint32_t GetCoreNumAic() const { return figure("cubeCores"); }
    uint32_t GetCoreNumVector() const { return figure("separateVectorCores"); }
    uint32_t GetLibApiWorkSpaceSize() const { return figure("systemWorkspace"); }
    uint32_t GetVecRegLen() const { return 256; }
    SocVersion GetSocVersion() const { return static_cast<SocVersion>(figure("socVersion")); }
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(figure("architecture")); }

    void ReserveLocalMemory(ReservedSize size) { reservedUb = 8192 << static_cast<int>(size); }

    void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const
    {
        bytes = __ks::call("platform.usableMemory", static_cast<int>(memory));
        if (memory == CoreMemType::UB) bytes -= reservedUb;
    }

    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const
    {
        return __ks::call("platform.blocksFor", slices, cubeCores, vectorCores);
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const
    {
        return CalcTschNumBlocks(slices, cubeCores, vectorCores);
    }

    void GetCoreMemBw(const CoreMemType&, uint64_t&) const { __KS_NOT_MODELLED("GetCoreMemBw"); }
    uint32_t GetResCubeGroupWorkSpaceSize() const { __KS_NOT_MODELLED("GetResCubeGroupWorkSpaceSize"); }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { __KS_NOT_MODELLED("GetResGroupBarrierWorkSpaceSize"); }

private:
    static uint32_t figure(const char* name) { return __ks::call("platform.figure", name); }
    uint32_t reservedUb = 0;
};

class PlatformAscendCManager {
public:
    /** The answers are for the device of the run, whichever chip is named here. */
    static PlatformAscendC* GetInstance(const char* = nullptr)
    {
        static PlatformAscendC platform(&__ks::platformInfo);
        return &platform;
    }
};

}
