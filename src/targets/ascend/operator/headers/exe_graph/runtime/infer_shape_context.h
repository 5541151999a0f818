// What InferShape and InferDataType are given.
#pragma once
#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
public:
    const Shape* GetInputShape(uint64_t index) const { return shapeOf(GetInputTensor(index)); }
    const Shape* GetOptionalInputShape(uint64_t irIndex) const { return shapeOf(GetOptionalInputTensor(irIndex)); }
    const Shape* GetRequiredInputShape(uint64_t irIndex) const { return GetOptionalInputShape(irIndex); }
    const Shape* GetDynamicInputShape(uint64_t irIndex, uint64_t item) const { return shapeOf(GetDynamicInputTensor(irIndex, item)); }
    Shape* GetOutputShape(uint64_t index) { return __ks::find<Shape>("context.inferredShape", index); }

private:
    static const Shape* shapeOf(const Tensor* tensor) { return tensor ? &tensor->GetOriginShape() : nullptr; }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    ge::DataType GetInputDataType(uint64_t index) const { return typeOf(GetInputDesc(index)); }
    ge::DataType GetOptionalInputDataType(uint64_t irIndex) const { return typeOf(GetOptionalInputDesc(irIndex)); }
    ge::DataType GetRequiredInputDataType(uint64_t irIndex) const { return GetOptionalInputDataType(irIndex); }
    ge::DataType GetDynamicInputDataType(uint64_t irIndex, uint64_t item) const { return typeOf(GetDynamicInputDesc(irIndex, item)); }
    ge::DataType GetOutputDataType(uint64_t index) const { return typeOf(GetOutputDesc(index)); }

    ge::graphStatus SetOutputDataType(uint64_t index, ge::DataType type)
    {
        return __ks::ask("context.inferType", index, static_cast<int>(type)) ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID;
    }

private:
    static ge::DataType typeOf(const Desc* desc) { return desc ? desc->GetDataType() : ge::DT_UNDEFINED; }
};

/** Ranges serve the compiling of whole graphs. A run has exact shapes, so nothing that takes this context is called. */
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    const Range<Shape>* GetInputShapeRange(uint64_t) const { __KS_NOT_MODELLED("GetInputShapeRange"); }
    const Range<Shape>* GetOptionalInputShapeRange(uint64_t) const { __KS_NOT_MODELLED("GetOptionalInputShapeRange"); }
    Range<Shape>* GetOutputShapeRange(uint64_t) { __KS_NOT_MODELLED("GetOutputShapeRange"); }
};

}
