// The logs and checks of host code. As with the vendor's default level, only errors are printed.
#pragma once
#include "graph/ge_error_codes.h"
#include "kernelscope/log_error.h"

#define ASC_CPU_LOG_ERROR(...) ::__ks::logError(__VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) ((void)0)
#define ASC_CPU_LOG_INFO(...) ((void)0)
#define ASC_CPU_LOG_DEBUG(...) ((void)0)

// `source` is a context or the operator's name.
#define OP_LOGE(source, ...) ::__ks::logError(__VA_ARGS__)
#define OP_LOGW(source, ...) ((void)0)
#define OP_LOGI(source, ...) ((void)0)
#define OP_LOGD(source, ...) ((void)0)

#define OP_CHECK_IF(failed, report, leave) \
    do { \
        if (failed) { \
            report; \
            leave; \
        } \
    } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null.", #pointer), return ge::GRAPH_FAILED)
