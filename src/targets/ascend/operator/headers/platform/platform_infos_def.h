#pragma once
#include "platform/platform_info.h"
