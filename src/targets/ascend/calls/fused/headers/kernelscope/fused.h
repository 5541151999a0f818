// The structs of the vector calls that do two or three steps in one.
#pragma once

namespace AscendC {

constexpr uint8_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};

    VdeqInfo() = default;
    VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[])
    {
        __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
        __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
        __builtin_memcpy(vdeqSignMode, signModes, sizeof vdeqSignMode);
    }

    /** Arrives as a list of three lists. */
    struct __Fields {
        __ks::List<VDEQ_TENSOR_SIZE> arrays[3];
        mutable __ks::List<3> all;
        operator __ks::Argument() const { return all = __ks::listOf(arrays[0], arrays[1], arrays[2]); }
    };

    __Fields __fields() const
    {
        __Fields fields;
        for (uint8_t i = 0; i < VDEQ_TENSOR_SIZE; i++) {
            fields.arrays[0].items[i] = static_cast<double>(vdeqScale[i]);
            fields.arrays[1].items[i] = +vdeqOffset[i];
            fields.arrays[2].items[i] = +vdeqSignMode[i];
        }
        return fields;
    }
};

}
