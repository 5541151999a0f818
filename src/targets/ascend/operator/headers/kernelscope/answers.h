// How the library's host functions reach their TypeScript, which has the logic. `operator/answers.ts` is the other side.
#pragma once
#include "graph/tensor.h"
#include "kernelscope/call.h"

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}

namespace __ks {

/** A shape, which arrives as an array. */
struct Axes {
    static constexpr uint32_t MOST = 8;
    Argument items[MOST];
    uint32_t count;

    Axes(const ge::Shape& shape) : count(shape.GetDimNum())
    {
        if (count > MOST) lacks("A shape of more than 8 axes is not modelled in Kernelscope.");
        for (uint32_t axis = 0; axis < count; axis++) items[axis] = shape.GetDim(axis);
    }
    operator Argument() const { return list(items, count); }
};

/** What the function of that name returns: a number or a boolean. */
template <typename... A>
double answer(const char* function, const A&... arguments) { return call("library.answer", function, Argument(), arguments...); }

/** One field of the object that the function returns. A field that it lacks is 0. */
template <typename... A>
double answerField(const char* function, const char* field, const A&... arguments)
{
    return call("library.answer", function, field, arguments...);
}

/** For a function that returns `{ maxValue, minValue }`. */
template <typename... A>
bool answerSizes(const char* function, uint32_t& maxValue, uint32_t& minValue, const A&... arguments)
{
    maxValue = answerField(function, "maxValue", arguments...);
    minValue = answerField(function, "minValue", arguments...);
    return true;
}

/** For a function that returns a tiling's fields. */
template <typename Tiling, typename... A>
void fillTiling(const char* function, Tiling& tiling, const A&... arguments)
{
    tiling.__visit([&](const char* name, auto& field) { field = answerField(function, name, arguments...); });
}

}
