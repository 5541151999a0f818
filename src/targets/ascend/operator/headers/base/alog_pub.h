// The log that larger projects build their own macros on. Only errors are kept.
#pragma once
#include "kernelscope/log_error.h"

enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR };
enum { DLOG_TYPE_DEBUG, DLOG_TYPE_SECURITY, DLOG_TYPE_RUN };

/** The module that operators log under. */
constexpr int32_t OP = 63;

inline int32_t AlogCheckDebugLevel(uint32_t, int32_t level) { return level >= DLOG_ERROR; }

#define AlogRecord(module, type, level, ...) ((level) >= DLOG_ERROR ? ::__ks::logError(__VA_ARGS__) : (void)0)

// Such macros print the id of their thread, and there is only one.
enum __ks_SystemCall { __NR_gettid };
inline int64_t syscall(__ks_SystemCall) { return 1; }
