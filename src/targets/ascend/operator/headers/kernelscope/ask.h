// How the host headers reach the simulator, beyond plain calls.
#pragma once
#include "kernelscope/call.h"

namespace __ks {

/** For a question about the run in progress, which only a host function can ask. */
template <typename... A>
double ask(const char* name, const A&... arguments) { return call("host.ask", name, arguments...); }

/** For a question whose answer is an address in the caller's memory, or 0. */
template <typename T, typename... A>
T* find(const char* name, const A&... arguments)
{
    return reinterpret_cast<T*>(static_cast<uintptr_t>(ask(name, arguments...)));
}

}

#define __KS_NOT_MODELLED(what) ::__ks::lacks(what " is part of Ascend C, and is not modelled in Kernelscope.")
