// A tensor is a plain value: the handle of one of the simulator's tensors, and an offset in elements. `objects.ts` has
// the other side.
#pragma once

namespace __ks {

struct TensorValue {
    /** 0 until it points somewhere. */
    uint32_t __handle = 0;
    int64_t __offset = 0;

    operator Argument() const { return object(__handle, __offset); }
};

/** Any LocalTensor. */
struct Local : TensorValue {
    /** From SetShapeInfo. */
    AscendC::ShapeInfo __shape;
};

/** What an operator between LocalTensors gives: a call that waits for its destination. */
template <typename Call>
struct TensorExpression {
    Call writeTo;
};
template <typename Call>
TensorExpression(Call) -> TensorExpression<Call>;

template <typename T>
constexpr uint64_t bitsOf = std::is_same_v<std::remove_cv_t<T>, AscendC::int4b_t> ? 4 : 8 * sizeof(T);

/** Any GlobalTensor. */
struct Global : TensorValue {};

/** What the two kinds of tensor share. */
template <typename Self, typename Kind, typename T>
struct TensorOf : Kind {
    using PrimType = T;

    static Self __from(double handle)
    {
        Self tensor;
        tensor.__handle = handle;
        return tensor;
    }

    Self operator[](int64_t offset) const
    {
        Self tensor = static_cast<const Self&>(*this);
        tensor.__offset += offset;
        return tensor;
    }

    T GetValue(int64_t index) const
    {
        std::remove_const_t<T> value;
        call("GetValue", (*this)[index], static_cast<const void*>(&value));
        return value;
    }

    void SetValue(int64_t index, T value) const { call("SetValue", (*this)[index], static_cast<const void*>(&value)); }

    T& operator()(int64_t index) const { return *__pointer(call("elementAddress", (*this)[index])); }

protected:
    static T* __pointer(double address) { return reinterpret_cast<T*>(static_cast<uint32_t>(address)); }
};

}

namespace AscendC {

template <typename T>
class LocalTensor : public __ks::TensorOf<LocalTensor<T>, __ks::Local, T> {
public:
    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t byteAddress, uint32_t count)
    {
        this->__handle = __ks::call("LocalTensor", __ks::dtypeOf<T>(), __ks::named(position), byteAddress, count);
    }

    uint32_t GetSize() const { return __ks::call("GetSize", *this); }
    uint32_t GetLength() const { return GetSize() * __ks::bitsOf<T> / 8; }
    /** It takes a handle of its own, so earlier copies keep their size. */
    void SetSize(uint32_t size)
    {
        if (this->__handle) this->__handle = __ks::call("SetSize", *this, size), this->__offset = 0;
    }
    void SetShapeInfo(const ShapeInfo& shape) { this->__shape = shape; }
    ShapeInfo GetShapeInfo() const { return this->__shape; }
    void SetBufferLen(uint32_t bytes) { SetSize(8 * bytes / __ks::bitsOf<T>); }
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return __ks::call("address", (*this)[offset]); }

    template <typename U>
    LocalTensor<U> ReinterpretCast() const
    {
        return LocalTensor<U>::__from(__ks::call("ReinterpretCast", *this, __ks::dtypeOf<U>()));
    }

    // `c = a + b` and `mask = a < b` stand for vector calls over whole tensors.
#define __KS_OPERATOR(symbol, ...) \
    auto operator symbol(const LocalTensor& b) const \
    { \
        return __ks::TensorExpression{[a = *this, b](const auto& dst) { __VA_ARGS__; }}; \
    }
#define __KS_ARITHMETIC(symbol, Call) __KS_OPERATOR(symbol, Call(dst, a, b, dst.GetSize()))
#define __KS_COMPARISON(symbol, mode) __KS_OPERATOR(symbol, Compare(dst, a, b, CMPMODE::mode, a.GetSize()))
    __KS_ARITHMETIC(+, Add) __KS_ARITHMETIC(-, Sub) __KS_ARITHMETIC(*, Mul) __KS_ARITHMETIC(/, Div)
    __KS_ARITHMETIC(&, And) __KS_ARITHMETIC(|, Or)
    __KS_COMPARISON(<, LT) __KS_COMPARISON(>, GT) __KS_COMPARISON(<=, LE) __KS_COMPARISON(>=, GE)
    __KS_COMPARISON(==, EQ) __KS_COMPARISON(!=, NE)
#undef __KS_COMPARISON
#undef __KS_ARITHMETIC
#undef __KS_OPERATOR

    template <typename Call>
    void operator=(const __ks::TensorExpression<Call>& expression) const { expression.writeTo(*this); }
};

template <typename T>
class GlobalTensor : public __ks::TensorOf<GlobalTensor<T>, __ks::Global, T> {
public:
    void SetGlobalBuffer(T* buffer) { point(buffer, {}); }
    void SetGlobalBuffer(T* buffer, uint64_t count) { point(buffer, static_cast<double>(count)); }

    uint64_t GetSize() const { return __ks::call("GetSize", *this); }
    T* GetPhyAddr(int64_t offset = 0) const { return this->__handle ? this->__pointer(__ks::call("address", (*this)[offset])) : nullptr; }

    template <typename U>
    GlobalTensor<U> ReinterpretCast() const
    {
        GlobalTensor<U> tensor;
        tensor.SetGlobalBuffer(reinterpret_cast<U*>(GetPhyAddr()), GetSize() * __ks::bitsOf<T> / __ks::bitsOf<U>);
        return tensor;
    }

    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode)
    {
        this->__handle = __ks::call("SetL2CacheHint", *this, mode == CacheMode::CACHE_MODE_DISABLE ? "CACHE_MODE_DISABLE" : "CACHE_MODE_NORMAL");
        this->__offset = 0;
    }

private:
    void point(const void* buffer, __ks::Argument count)
    {
        this->__handle = __ks::call("SetGlobalBuffer", __ks::dtypeOf<T>(), buffer, count);
        this->__offset = 0;
    }
};

template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
public:
    template <TPosition position, typename T>
    LocalTensor<T> Alloc(uint32_t count)
    {
        if (!handle) handle = __ks::call("LocalMemAllocator", __ks::named(memory));
        const auto tensor = LocalTensor<T>::__from(__ks::call("Alloc", __ks::object(handle), __ks::named(position), __ks::dtypeOf<T>(), count));
        top += AlignUp((count * __ks::bitsOf<T> + 7) / 8, ONE_BLK_SIZE);
        return tensor;
    }
    template <TPosition position, typename T, uint32_t count>
    LocalTensor<T> Alloc() { return Alloc<position, T>(count); }
    template <typename T, uint32_t count>
    LocalTensor<T> Alloc() { return Alloc<T>(count); }
    template <typename T>
    LocalTensor<T> Alloc(uint32_t count) { return Alloc<usualPosition, T>(count); }

    uint32_t GetCurAddr() const { return top; }

private:
    static constexpr TPosition usualPosition = memory == Hardware::L1 ? TPosition::A1 : memory == Hardware::L0A ? TPosition::A2
        : memory == Hardware::L0B ? TPosition::B2 : memory == Hardware::L0C ? TPosition::CO1 : memory == Hardware::BIAS ? TPosition::C2
        : memory == Hardware::FIXBUF ? TPosition::C2PIPE2GM : TPosition::VECCALC;
    uint32_t handle = 0, top = 0;
};

}
