// The shape that the library calls' tiling functions take.
#pragma once
#include <vector>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& dims) : dims(dims) {}

    uint64_t GetDimNum() const { return dims.size(); }
    int64_t GetDim(uint64_t axis) const { return axis < dims.size() ? dims[axis] : 0; }
    std::vector<int64_t> GetDims() const { return dims; }

    graphStatus SetDim(uint64_t axis, int64_t length)
    {
        if (axis >= dims.size()) return GRAPH_FAILED;
        dims[axis] = length;
        return GRAPH_SUCCESS;
    }

    /** Unlike gert::Shape's, it is 0 for a shape with no axes. */
    int64_t GetShapeSize() const
    {
        int64_t size = dims.empty() ? 0 : 1;
        for (int64_t length : dims) {
            if (length < 0) return UNKNOWN_DIM;
            size *= length;
        }
        return size;
    }

private:
    std::vector<int64_t> dims;
};

}
