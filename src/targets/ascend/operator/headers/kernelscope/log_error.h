// An error that host code logs is printed, and is quoted if its function then fails.
#pragma once
#include <cstdarg>
#include <cstdio>

#include "kernelscope/call.h"

namespace __ks {

__attribute__((format(printf, 1, 2))) inline void logError(const char* format, ...)
{
    char text[1024];
    va_list values;
    va_start(values, format);
    std::vsnprintf(text, sizeof text, format, values);
    va_end(values);
    call("host.logError", static_cast<const char*>(text));
}

}
