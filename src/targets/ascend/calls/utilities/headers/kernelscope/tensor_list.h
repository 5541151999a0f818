// A list of tensors that arrives as one pointer. In 64-bit words, it holds the byte offset of the addresses; then for each
// tensor its axes and index, in the halves of one word, and its shape; and then the addresses.
#pragma once

namespace AscendC {

template <typename T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* room) { shape = room; }
    uint64_t GetDim() { return axes; }
    uint64_t GetIndex() { return index; }
    uint64_t GetShape(uint32_t axis) { return shape[axis]; }
    T* GetDataPtr() { return data; }
    GlobalTensor<T> GetDataObj() { return __ks::tensorAt(data); }

private:
    friend class ListTensorDesc;
    uint32_t axes = 0, index = 0;
    uint64_t* shape = nullptr;
    T* data = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t = 0, uint32_t = 0) { Init(list); }

    void Init(void* list, uint32_t = 0, uint32_t = 0)
    {
        words = __ks::tensorAt(static_cast<uint64_t*>(list));
        addresses = words.GetValue(0) / sizeof(uint64_t);
        const uint64_t first = words.GetValue(1);
        axes = static_cast<uint32_t>(first);
        // The first tensor has the count in place of its index, or else the last one's index tells it.
        count = first >> 32 ? first >> 32 : (words.GetValue(addresses - (axes ? axes + 1 : 2)) >> 32) + 1;
    }

    uint32_t GetSize() { return count; }

    template <typename T>
    T* GetDataPtr(uint32_t index) { return reinterpret_cast<T*>(static_cast<uintptr_t>(words.GetValue(addresses + index))); }

    template <typename T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index)
    {
        desc.axes = axes, desc.index = index, desc.data = GetDataPtr<T>(index);
        for (uint32_t axis = 0; axis < axes; axis++) desc.shape[axis] = words.GetValue(2 + index * (axes + 1) + axis);
    }

private:
    GlobalTensor<uint64_t> words;
    uint32_t addresses = 0, axes = 0, count = 0;
};

}
