// An operator's attributes, by their order in the OpDef. `operator/attributes.ts` writes these layouts.
#pragma once
#include "exe_graph/runtime/tensor.h"

namespace gert {

/** Its items follow it in memory. */
class ContinuousVector {
public:
    uint64_t GetSize() const { return size; }
    uint64_t GetCapacity() const { return size; }
    const void* GetData() const { return this + 1; }

private:
    uint64_t size;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

/** Its items are the distances in bytes from itself to each inner list. */
class ContinuousVectorVector : private TypedContinuousVector<int64_t> {
public:
    using ContinuousVector::GetSize;

    const ContinuousVector* Get(uint64_t index) const
    {
        if (index >= GetSize()) return nullptr;
        return reinterpret_cast<const ContinuousVector*>(reinterpret_cast<const char*>(this) + GetData()[index]);
    }
};

class RuntimeAttrs {
public:
    uint64_t GetAttrNum() const { return __ks::ask("context.count", "attributes"); }

    /** As on a device, nothing checks T against the attribute's own type. */
    template <typename T>
    const T* GetAttrPointer(uint64_t index) const { return __ks::find<T>("context.attribute", index); }

    const bool* GetBool(uint64_t index) const { return GetAttrPointer<bool>(index); }
    const int64_t* GetInt(uint64_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(uint64_t index) const { return GetAttrPointer<float>(index); }
    const char* GetStr(uint64_t index) const { return GetAttrPointer<char>(index); }
    auto GetListInt(uint64_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
    auto GetListFloat(uint64_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
    auto GetListListInt(uint64_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }
};

}
