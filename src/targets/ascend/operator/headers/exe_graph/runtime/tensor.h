// An input or output as the host functions get it. `operator/context.ts` writes this layout.
#pragma once
#include "exe_graph/runtime/shape.h"

namespace gert {

class StorageFormat {
public:
    ge::Format GetOriginFormat() const { return format; }
    ge::Format GetStorageFormat() const { return format; }

private:
    ge::Format format;
};

class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return type; }
    const StorageFormat& GetFormat() const { return format; }
    ge::Format GetOriginFormat() const { return format.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format.GetStorageFormat(); }

private:
    ge::DataType type;
    StorageFormat format;
};

class Tensor : public CompileTimeTensorDesc {
public:
    const StorageShape& GetShape() const { return shape; }
    const Shape& GetOriginShape() const { return shape.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape.MutableOriginShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    uint64_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
    const void* GetAddr() const { return GetData<void>(); }

    template <typename T>
    const T* GetData() const { return __ks::find<T>("context.values", static_cast<const void*>(this)); }

private:
    StorageShape shape;
};

}
