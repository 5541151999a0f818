// The tuples of AscendC::Std. The standard header brings the C library's global names, such as `div`, which a kernel may
// have for itself. So `dialects.ts` includes this only for source that names a tuple.
#pragma once
#include <tuple>

namespace AscendC::Std {
using std::forward, std::forward_as_tuple, std::get, std::index_sequence, std::make_index_sequence, std::make_tuple,
    std::tie, std::tuple, std::tuple_element, std::tuple_size, std::tuple_size_v;
}
