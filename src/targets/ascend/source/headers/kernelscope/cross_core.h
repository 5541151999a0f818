// What a core knows of the others, synchronising with them, and the workspaces that they share.
#pragma once

namespace AscendC {

inline int64_t GetSubBlockIdx() { return __ks::call("GetSubBlockIdx", __ks::listOf()); }
inline int64_t GetSubBlockNum() { return __ks::call("GetSubBlockNum", __ks::listOf()); }
inline int64_t GetTaskRatio() { return __ks::call("GetTaskRatio", __ks::listOf()); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }

template <uint8_t mode, pipe_t pipe>
inline void CrossCoreSetFlag(uint16_t id)
{
    __ks::call("CrossCoreSetFlag", __ks::listOf(), mode, __ks::named(pipe), id);
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
inline void CrossCoreWaitFlag(uint16_t id)
{
    const __ks::Argument options[] = {"pipe", __ks::named(pipe)};
    __ks::callAndWait("CrossCoreWaitFlag", __ks::listOf(), id, __ks::record(options, 1));
}

template <bool isAIVOnly = true>
inline void IBSet(__ks::Global gmWorkspace, __ks::Local ubWorkspace, int32_t blockIdx, int32_t eventID)
{
    __ks::callAndWait("IBSet", __ks::listOf(isAIVOnly), gmWorkspace, ubWorkspace, blockIdx, eventID);
}

template <bool isAIVOnly = true>
inline void IBWait(__ks::Global gmWorkspace, __ks::Local ubWorkspace, int32_t blockIdx, int32_t eventID)
{
    __ks::callAndWait("IBWait", __ks::listOf(isAIVOnly), gmWorkspace, ubWorkspace, blockIdx, eventID);
}

template <bool isAIVOnly = true>
inline void SyncAll()
{
    __ks::callAndWait("SyncAll", __ks::listOf(isAIVOnly));
}

template <bool isAIVOnly = true>
inline void SyncAll(__ks::Global gmWorkspace, __ks::Local ubWorkspace, int32_t usedCores = 0)
{
    __ks::callAndWait("SyncAll", __ks::listOf(isAIVOnly), gmWorkspace, ubWorkspace, usedCores);
}

inline GM_ADDR GetSysWorkSpacePtr() { return reinterpret_cast<GM_ADDR>(static_cast<uintptr_t>(__ks::call("GetSysWorkSpacePtr"))); }

/** As on a device, it ignores its argument. */
inline GM_ADDR GetUserWorkspace(GM_ADDR) { return reinterpret_cast<GM_ADDR>(static_cast<uintptr_t>(__ks::call("GetUserWorkspace"))); }

inline void SetSysWorkspace(GM_ADDR workspace) { __ks::call("SetSysWorkspace", static_cast<const void*>(workspace)); }
inline void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }

}

using AscendC::GetSysWorkSpacePtr;
