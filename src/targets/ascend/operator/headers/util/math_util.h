// Rounding for tiling functions. A divisor of 0 leaves the value as it is, and a unit of 0 gives 0.
#pragma once

namespace Ops::Base {

template <typename T>
T FloorDiv(T value, T divisor) { return divisor == 0 ? value : value / divisor; }

template <typename T>
T CeilDiv(T value, T divisor)
{
    if (divisor == 0) return value;
    return value / divisor + (value % divisor != 0 && (value > 0) == (divisor > 0));
}

template <typename T>
T FloorAlign(T value, T unit) { return unit == 0 ? 0 : value / unit * unit; }

template <typename T>
T CeilAlign(T value, T unit) { return CeilDiv(value, unit) * unit; }

}
