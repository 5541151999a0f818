// Ascend C, as far as the simulator models it. Written from the prototypes in the vendor's manual (cann/asc-devkit).
#pragma once
#include "kernelscope/call.h"
#include "kernelscope/standard.h"

#include "kernelscope/language.h"
// enums.h and calls.h are written from the table of calls, by `declarations.ts`.
#include "kernelscope/enums.h"
#include "kernelscope/scalars.h"
#include "kernelscope/parameters.h"
#include "kernelscope/tensors.h"
#include "kernelscope/queues.h"
#include "kernelscope/calls.h"
#include "kernelscope/special_calls.h"
#include "kernelscope/cross_core.h"
#include "kernelscope/cube.h"
