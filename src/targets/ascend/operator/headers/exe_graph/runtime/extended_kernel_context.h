// What every host function may ask about its operator. A context holds nothing: `operator/context.ts` has the answers.
#pragma once
#include "exe_graph/runtime/runtime_attrs.h"

namespace gert {

class AnchorInstanceInfo {
public:
    uint64_t GetInstanceStart() const { return start; }
    uint64_t GetInstanceNum() const { return count; }

private:
    uint32_t start, count;
};

/**
 * A plain `index` counts the inputs that were given, so leaving an optional one out moves those after it. An `irIndex`
 * counts the inputs that the OpDef declares.
 */
class ExtendedKernelContext {
public:
    using Desc = CompileTimeTensorDesc;

    const char* GetNodeName() const { return __ks::find<char>("context.name"); }
    const char* GetNodeType() const { return GetNodeName(); }
    uint64_t GetComputeNodeInputNum() const { return __ks::ask("context.count", "inputs"); }
    uint64_t GetComputeNodeOutputNum() const { return __ks::ask("context.count", "outputs"); }

    const RuntimeAttrs* GetAttrs() const
    {
        static const RuntimeAttrs attributes;
        return &attributes;
    }

    const Tensor* GetInputTensor(uint64_t index) const { return __ks::find<Tensor>("context.input", index); }
    const Tensor* GetOptionalInputTensor(uint64_t irIndex) const { return __ks::find<Tensor>("context.declaredInput", irIndex); }
    const Tensor* GetRequiredInputTensor(uint64_t irIndex) const { return GetOptionalInputTensor(irIndex); }
    const Tensor* GetDynamicInputTensor(uint64_t irIndex, uint64_t item) const { return item ? nullptr : GetOptionalInputTensor(irIndex); }

    const Desc* GetInputDesc(uint64_t index) const { return GetInputTensor(index); }
    const Desc* GetOptionalInputDesc(uint64_t irIndex) const { return GetOptionalInputTensor(irIndex); }
    const Desc* GetRequiredInputDesc(uint64_t irIndex) const { return GetOptionalInputTensor(irIndex); }
    const Desc* GetDynamicInputDesc(uint64_t irIndex, uint64_t item) const { return GetDynamicInputTensor(irIndex, item); }
    const Desc* GetOutputDesc(uint64_t index) const { return output(index); }

    const AnchorInstanceInfo* GetIrInputInstanceInfo(uint64_t irIndex) const
    {
        return __ks::find<AnchorInstanceInfo>("context.instances", irIndex);
    }

    const class ComputeNodeInfo* GetComputeNodeInfo() const { return reinterpret_cast<const ComputeNodeInfo*>(this); }

protected:
    Tensor* output(uint64_t index) const { return __ks::find<Tensor>("context.output", index); }
};

class ComputeNodeInfo : public ExtendedKernelContext {
public:
    uint64_t GetInputsNum() const { return GetComputeNodeInputNum(); }
    uint64_t GetOutputsNum() const { return GetComputeNodeOutputNum(); }
    uint64_t GetIrInputsNum() const { return __ks::ask("context.count", "declaredInputs"); }
    const Desc* GetInputTdInfo(uint64_t index) const { return GetInputDesc(index); }
    const Desc* GetOutputTdInfo(uint64_t index) const { return GetOutputDesc(index); }
    const AnchorInstanceInfo* GetInputInstanceInfo(uint64_t irIndex) const { return GetIrInputInstanceInfo(irIndex); }
};

}
