#pragma once
#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
public:
    static bool GetDataTypeLength(DataType type, uint32_t& length)
    {
        const int size = GetSizeByDataType(type);
        if (size > 0) length = size;
        return size > 0;
    }

    static std::string DataTypeToSerialString(DataType type)
    {
#define __KS_CASE(name) case name: return #name;
        switch (type) { __KS_DATA_TYPES(__KS_CASE) }
#undef __KS_CASE
        return "UNDEFINED";
    }

    static std::string FormatToSerialString(Format format)
    {
#define __KS_CASE(name) case name: return &#name[sizeof "FORMAT"];
        switch (format) { __KS_FORMATS(__KS_CASE) }
#undef __KS_CASE
        return "RESERVED";
    }

    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
};

}
