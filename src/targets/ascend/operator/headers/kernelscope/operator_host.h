// Comes before every file of an operator's op_host folder.
#pragma once
#define __KS_OPERATOR_HOST__

// The vendor's headers bring these in, and projects rely on that.
#include <cfloat>
#include <list>
#include <tuple>
#include <unordered_set>

#include "graph/utils/type_utils.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

// They also make these names global.
using std::map, std::string, std::vector;

/** How the simulator calls a host function. A context holds nothing, so any address will do for one. */
extern "C" __attribute__((weak, export_name("callHostFunction")))
uint32_t __ks_call_host_function(uint32_t (*function)(void*), void* argument)
{
    return function(argument);
}

namespace ge {

/** `operator/host.ts` has GRAPH_FAILED stand for this, so that a failure is reported on the line that returns it. */
constexpr graphStatus __ks_failed()
{
    if (!__builtin_is_constant_evaluated()) __ks::call("host.failing");
    return GRAPH_FAILED;
}

}
