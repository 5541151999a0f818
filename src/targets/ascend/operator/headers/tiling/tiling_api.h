// The host side of the library calls: how much temporary space each needs, and its tiling.
#pragma once
#include <vector>

#include "graph/tensor.h"
#include "kernelscope/answers.h"
#include "kernelscope/library_tiling.h"
#include "tiling/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"

#include "kernelscope/gather_host.h"
#include "kernelscope/maths_host.h"
#include "kernelscope/norms_host.h"
#include "kernelscope/quantise_host.h"
#include "kernelscope/shapes_host.h"
#include "kernelscope/sorting_host.h"
