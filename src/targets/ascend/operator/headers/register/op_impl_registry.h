// Gives an operator its host functions from outside its OpDef: IMPL_OP_OPTILING(Add).Tiling(f).
#pragma once
#include <initializer_list>

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/tensor.h"

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

    explicit OpImplRegisterV2(const char* operatorName) : operatorName(operatorName) {}

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) { return give("InferShape", function); }
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) { return give("InferDataType", function); }
    OpImplRegisterV2& Tiling(TilingKernelFunc function, uint64_t = 0) { return give("tiling", function); }

    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function)
    {
        return give("createCompileInfo", &create<CompileInfo>).give("TilingParse", function);
    }

    /** Only a graph sets such an attribute. Host functions are not given its default here, and find a null pointer. */
    template <typename... Default>
    OpImplRegisterV2& PrivateAttr(const char*, const Default&...) { return *this; }

    // A run has exact shapes, and its host functions may read any input.
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>, std::initializer_list<TilingPlacement> = {})
    {
        return *this;
    }

private:
    template <typename T>
    static uint32_t create(void*) { return reinterpret_cast<uintptr_t>(new T()); }

    template <typename Function>
    OpImplRegisterV2& give(const char* role, Function function)
    {
        __ks::call("registry.function", operatorName, role, reinterpret_cast<const void*>(function));
        return *this;
    }

    const char* operatorName;
};

using OpImplKernelRegistry = OpImplRegisterV2;

}

#define __KS_PASTE(a, b) a##b
#define __KS_UNIQUE(prefix, counter) __KS_PASTE(prefix, counter)

#define IMPL_OP(name) static ::gert::OpImplRegisterV2 __KS_UNIQUE(__ks_functions_, __COUNTER__) = ::gert::OpImplRegisterV2(#name)
#define IMPL_OP_INFERSHAPE(name) IMPL_OP(name)
#define IMPL_OP_OPTILING(name) IMPL_OP(name)

/** Tiling that the device's own CPU would do gives the same data, so it runs as any other. */
#define DEVICE_IMPL_OP_OPTILING(name) IMPL_OP(name)
