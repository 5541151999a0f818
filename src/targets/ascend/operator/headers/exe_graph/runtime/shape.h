// Shapes as the host functions get them. `operator/context.ts` writes and reads these layouts.
#pragma once
#include <cstdint>
#include <initializer_list>

#include "graph/types.h"

namespace gert {

struct Shape {
    static constexpr uint64_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(const std::initializer_list<int64_t>& lengths)
    {
        for (int64_t length : lengths) AppendDim(length);
    }

    uint64_t GetDimNum() const { return rank; }
    void SetDimNum(uint64_t count) { rank = count; }
    bool IsScalar() const { return rank == 0; }
    void SetScalar() { rank = 0; }
    int64_t GetDim(uint64_t axis) const { return axis < kMaxDimNum ? dims[axis] : kInvalidDimValue; }
    const int64_t& operator[](uint64_t axis) const { return dims[axis]; }
    int64_t& operator[](uint64_t axis) { return dims[axis]; }

    /** Setting an axis past the last one adds it. */
    void SetDim(uint64_t axis, int64_t length)
    {
        if (axis >= kMaxDimNum) return;
        dims[axis] = length;
        if (axis >= rank) rank = axis + 1;
    }

    Shape& AppendDim(int64_t length)
    {
        SetDim(rank, length);
        return *this;
    }

    int64_t GetShapeSize() const
    {
        int64_t size = 1;
        for (uint64_t axis = 0; axis < rank; axis++) {
            if (__builtin_mul_overflow(size, GetDim(axis), &size)) return kInvalidDimValue;
        }
        return size;
    }

    bool operator==(const Shape& other) const
    {
        for (uint64_t axis = 0; axis < rank; axis++) {
            if (GetDim(axis) != other.GetDim(axis)) return false;
        }
        return rank == other.rank;
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    uint64_t rank = 0;
    int64_t dims[kMaxDimNum] = {};
};

/** The two shapes differ only in the vendor's blocked formats, so here they are equal. */
struct StorageShape {
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin(origin), storage(storage) {}

    const Shape& GetOriginShape() const { return origin; }
    const Shape& GetStorageShape() const { return storage; }
    const Shape& GetShape() const { return origin; }
    Shape& MutableOriginShape() { return origin; }
    Shape& MutableStorageShape() { return storage; }
    bool operator==(const StorageShape& other) const { return origin == other.origin && storage == other.storage; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin, storage;
};

template <typename T>
class Range {
public:
    Range(T* lowest = nullptr, T* highest = nullptr) : lowest(lowest), highest(highest) {}
    T* GetMin() const { return lowest; }
    T* GetMax() const { return highest; }
    void SetMin(T* value) { lowest = value; }
    void SetMax(T* value) { highest = value; }

private:
    T *lowest, *highest;
};

}
