// An operator as a node of a whole graph. Host files often hold functions that take one, such as the check of support.
// A run never calls those, so these classes only let them compile.
#pragma once
#include "graph/tensor.h"

#define __KS_IN_GRAPH { __KS_NOT_MODELLED("An operator as a node of a graph (ge::Operator)"); }

namespace ge {

class TensorDesc {
public:
    Shape GetShape() const __KS_IN_GRAPH
    Shape GetOriginShape() const __KS_IN_GRAPH
    DataType GetDataType() const __KS_IN_GRAPH
    Format GetFormat() const __KS_IN_GRAPH
    Format GetOriginFormat() const __KS_IN_GRAPH
};

class Tensor {
public:
    TensorDesc GetTensorDesc() const __KS_IN_GRAPH
    const uint8_t* GetData() const __KS_IN_GRAPH
    uint64_t GetSize() const __KS_IN_GRAPH
};

class Operator {
public:
    TensorDesc GetInputDesc(uint32_t) const __KS_IN_GRAPH
    TensorDesc GetOutputDesc(uint32_t) const __KS_IN_GRAPH
    TensorDesc GetInputDescByName(const char*) const __KS_IN_GRAPH
    TensorDesc GetOutputDescByName(const char*) const __KS_IN_GRAPH
    graphStatus GetInputConstData(const char*, Tensor&) const __KS_IN_GRAPH
    graphStatus GetName(AscendString&) const __KS_IN_GRAPH
    template <typename T>
    graphStatus GetAttr(const char*, T&) const __KS_IN_GRAPH
};

}

#undef __KS_IN_GRAPH
