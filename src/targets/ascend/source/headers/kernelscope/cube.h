// The cube unit's calls.
#pragma once
