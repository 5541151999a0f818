// An operator's prototype. These classes hold only a number: each method reports to `operator/registry.ts`.
#pragma once
#include <vector>

#include "graph/operator.h"
#include "register/op_impl_registry.h"

namespace __ks {

template <typename T>
Argument listed(T value)
{
    if constexpr (std::is_enum_v<T>) return static_cast<int>(value);
    else return value;
}

/** The items are never freed: a prototype is small, and is declared once. */
template <typename T>
Argument listed(const std::vector<T>& values)
{
    Argument* items = new Argument[values.size()];
    for (uint32_t i = 0; i < values.size(); i++) items[i] = listed(static_cast<T>(values[i]));
    return list(items, values.size());
}

template <typename Self>
class Declared {
public:
    explicit Declared(double id) : __id(id) {}
    uint32_t __id;

protected:
    template <typename... A>
    Self& __set(const char* property, const A&... values)
    {
        call("registry.set", __id, property, listed(values)...);
        return __self();
    }

    Self& __self() { return static_cast<Self&>(*this); }

    /** Naming a part again finds the one that was declared before. */
    template <typename Part>
    Part& __part(const char* kind, const char* name) { return *new Part(call("registry.part", __id, kind, name)); }
};

}

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <typename T>
    ScalarVar(ScalarType type, T value) : type(type), value(value) {}
    ScalarType type;
    double value;
};

class OpParamDef : public __ks::Declared<OpParamDef> {
public:
    using Declared::Declared;

    OpParamDef& ParamType(Option option) { return __set("option", option); }
    OpParamDef& DataType(std::vector<ge::DataType> types) { return __set("types", types); }
    OpParamDef& DataTypeList(std::vector<ge::DataType> types) { return __set("typeList", types); }
    OpParamDef& Format(std::vector<ge::Format> formats) { return __set("formats", formats); }
    OpParamDef& FormatList(std::vector<ge::Format> formats) { return __set("formatList", formats); }
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) { return __set("follows", input).__set("followType", what); }
    OpParamDef& OutputShapeDependOnCompute() { return __set("shapeIsComputed", true); }
    OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
    OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>(1, value)); }

    OpParamDef& InitValue(const std::vector<ScalarVar>& values)
    {
        std::vector<double> numbers;
        for (const ScalarVar& value : values) numbers.push_back(value.value);
        return __set("initialValues", numbers);
    }

    // These shape the generated aclnn interface, or the choice among compiled binaries. A run has neither.
    OpParamDef& UnknownShapeFormat(std::vector<ge::Format>) { return *this; }
    OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType>) { return *this; }
    OpParamDef& FormatForBinQuery(std::vector<ge::Format>) { return *this; }
    OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    OpParamDef& Scalar() { return *this; }
    OpParamDef& ScalarList() { return *this; }
    OpParamDef& To(ge::DataType) { return *this; }
    OpParamDef& To(const char*) { return *this; }
    OpParamDef& Version(uint32_t) { return *this; }
    OpParamDef& Comment(const char*) { return *this; }
};

class OpAttrDef : public __ks::Declared<OpAttrDef> {
public:
    using Declared::Declared;

    OpAttrDef& AttrType(Option option) { return __set("option", option); }

#define __KS_ATTRIBUTE(Kind, Value) \
    OpAttrDef& Kind() { return __set("kind", static_cast<const char*>(#Kind)); } \
    OpAttrDef& Kind(Value value) { return Kind().__set("value", value); }
    __KS_ATTRIBUTE(Bool, bool)
    __KS_ATTRIBUTE(Float, float)
    __KS_ATTRIBUTE(Int, int64_t)
    __KS_ATTRIBUTE(String, const char*)
    __KS_ATTRIBUTE(ListBool, std::vector<bool>)
    __KS_ATTRIBUTE(ListFloat, std::vector<float>)
    __KS_ATTRIBUTE(ListInt, std::vector<int64_t>)
    __KS_ATTRIBUTE(ListListInt, std::vector<std::vector<int64_t>>)
#undef __KS_ATTRIBUTE

    OpAttrDef& Version(uint32_t) { return *this; }
    OpAttrDef& Comment(const char*) { return *this; }
};

/** What differs on one chip. */
class OpAICoreConfig : public __ks::Declared<OpAICoreConfig> {
public:
    OpAICoreConfig(const char* = nullptr) : Declared(__ks::call("registry.config")) {}
    OpAICoreConfig(const OpAICoreConfig& other) : Declared(__ks::call("registry.config", other.__id)) {}

    OpAICoreConfig& operator=(const OpAICoreConfig& other)
    {
        __id = OpAICoreConfig(other).__id;
        return *this;
    }

    OpParamDef& Input(const char* name) { return __part<OpParamDef>("inputs", name); }
    OpParamDef& Output(const char* name) { return __part<OpParamDef>("outputs", name); }
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) { return __set(key, value); }

    // These guide the compiling of whole graphs.
    OpAICoreConfig& AsyncFlag(bool) { return *this; }
    OpAICoreConfig& RangeLimitValue(const char*) { return *this; }
    OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }
};

class OpAICoreDef {
public:
    explicit OpAICoreDef(const char* operatorName) : operatorName(operatorName) {}

    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function)
    {
        gert::OpImplRegisterV2(operatorName).Tiling(function);
        return *this;
    }

    OpAICoreDef& SetTilingParse(gert::OpImplRegisterV2::TilingParseFunc function)
    {
        __ks::call("registry.function", operatorName, "TilingParse", reinterpret_cast<const void*>(function));
        return *this;
    }

    OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {})
    {
        __ks::call("registry.addConfig", operatorName, chip, config.__id);
        return *this;
    }

    // Only the compiling of whole graphs calls these functions.
    template <typename Function>
    OpAICoreDef& SetCheckSupport(Function) { return *this; }
    template <typename Function>
    OpAICoreDef& SetOpSelectFormat(Function) { return *this; }
    template <typename Function>
    OpAICoreDef& SetOpSupportInfo(Function) { return *this; }
    template <typename Function>
    OpAICoreDef& SetOpSpecInfo(Function) { return *this; }

    /** A run always launches its kernel. */
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool) { return *this; }

private:
    const char* operatorName;
};

class OpMC2Def {
public:
    OpMC2Def& HcclGroup(const char*) { return *this; }
    OpMC2Def& HcclGroup(std::vector<const char*>) { return *this; }
};

class OpDef : public __ks::Declared<OpDef> {
public:
    explicit OpDef(const char* name) : Declared(__ks::call("registry.operator", name)), __functions(name), __aiCore(name) {}

    OpParamDef& Input(const char* name) { return __part<OpParamDef>("inputs", name); }
    OpParamDef& Output(const char* name) { return __part<OpParamDef>("outputs", name); }
    OpAttrDef& Attr(const char* name) { return __part<OpAttrDef>("attributes", name); }
    OpAICoreDef& AICore() { return __aiCore; }
    OpMC2Def& MC2() { __KS_NOT_MODELLED("An operator that spans several devices (MC2)"); }

    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function)
    {
        __functions.InferShape(function);
        return *this;
    }

    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function)
    {
        __functions.InferDataType(function);
        return *this;
    }

    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc) { return *this; }
    OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection, const char*) { return *this; }

private:
    gert::OpImplRegisterV2 __functions;
    OpAICoreDef __aiCore;
};

}
