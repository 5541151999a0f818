#pragma once
#include "kernelscope/log_error.h"

#define REPORT_INNER_ERR_MSG(code, ...) ::__ks::logError(__VA_ARGS__)
