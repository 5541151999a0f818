// What a tiling function is given.
#pragma once
#include <cstring>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "kernelscope/describe_fields.h"
#include "platform/platform_info.h"

namespace gert {

/** Its bytes follow it in memory. `operator/tiling.ts` writes and reads this layout. */
class TilingData {
public:
    uint64_t GetCapacity() const { return capacity; }
    uint64_t GetDataSize() const { return size; }
    void SetDataSize(uint64_t bytes) { size = bytes; }
    void* GetData() { return this + 1; }
    const void* GetData() const { return this + 1; }

    template <typename T>
    ge::graphStatus Append(const T& value) { return Append(&value, 1); }

    template <typename T>
    ge::graphStatus Append(const T* values, uint64_t count)
    {
        if (size + count * sizeof(T) > capacity) return ge::GRAPH_PARAM_INVALID;
        std::memcpy(static_cast<char*>(GetData()) + size, values, count * sizeof(T));
        size += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }

private:
    uint64_t capacity, size;
};

class TilingContext : public ExtendedKernelContext {
public:
    const StorageShape* GetInputShape(uint64_t index) const { return shapeOf(GetInputTensor(index)); }
    const StorageShape* GetOptionalInputShape(uint64_t irIndex) const { return shapeOf(GetOptionalInputTensor(irIndex)); }
    const StorageShape* GetRequiredInputShape(uint64_t irIndex) const { return GetOptionalInputShape(irIndex); }
    const StorageShape* GetDynamicInputShape(uint64_t irIndex, uint64_t item) const { return shapeOf(GetDynamicInputTensor(irIndex, item)); }
    const StorageShape* GetOutputShape(uint64_t index) const { return shapeOf(output(index)); }

    fe::PlatFormInfos* GetPlatformInfo() const { return &__ks::platformInfo; }
    const void* GetCompileInfo() const { return GetCompileInfo<void>(); }
    template <typename T>
    const T* GetCompileInfo() const { return __ks::find<T>("tiling.compileInfo"); }
    int32_t GetDeterministic() const { return 0; }

    TilingData* GetRawTilingData() { return __ks::find<TilingData>("tiling.data"); }

    template <typename T>
    T* GetTilingData()
    {
        TilingData* data = GetRawTilingData();
        if (sizeof(T) > data->GetCapacity()) return nullptr;
        data->SetDataSize(sizeof(T));
        __ks::noteTilingType<T>(data->GetData());
        return static_cast<T*>(data->GetData());
    }

    uint64_t* GetWorkspaceSizes(uint64_t count) { return __ks::find<uint64_t>("tiling.workspaces", count); }
    uint64_t GetWorkspaceNum() const { return __ks::ask("tiling.workspaceCount"); }

    ge::graphStatus SetTilingKey(uint64_t key) { return __ks::ask("tiling.setKey", key); }
    uint64_t GetTilingKey() const { return *__ks::find<uint64_t>("tiling.key"); }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return __ks::ask("tiling.setBlocks", blocks); }
    uint32_t GetBlockDim() const { return __ks::ask("tiling.blocks"); }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
    ge::graphStatus SetNeedAtomic(bool needed) { return __ks::ask("tiling.setNeedAtomic", needed); }

    /** The mode matters only where several streams share the cores, and a run has the device to itself. */
    ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }

private:
    static const StorageShape* shapeOf(const Tensor* tensor) { return tensor ? &tensor->GetShape() : nullptr; }
};

/** For the function that fills the compile info, which runs before the tiling function. */
class TilingParseContext : public ExtendedKernelContext {
public:
    fe::PlatFormInfos* GetPlatformInfo() const { return &__ks::platformInfo; }
    const char* GetCompiledJson() const { return "{}"; }
    template <typename T>
    T* GetCompiledInfo() { return __ks::find<T>("tiling.compileInfo"); }
};

}
