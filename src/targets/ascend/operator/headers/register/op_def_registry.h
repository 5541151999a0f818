#pragma once
#include "register/op_def.h"
#include "tiling/platform/platform_ascendc.h"

namespace __ks {

inline bool addConfig(const char* operatorName, const char* chip, const ops::OpAICoreConfig& config)
{
    ops::OpAICoreDef(operatorName).AddConfig(chip, config);
    return true;
}

}

/** Older projects pass the type of their compile info as well. */
#define OP_ADD(name, ...) static const name __ks_operator_##name(#name)

#define REGISTER_OP_AICORE_CONFIG(name, chip, makeConfig) \
    static const bool __ks_config_##name##_##chip = ::__ks::addConfig(#name, #chip, (makeConfig)())
