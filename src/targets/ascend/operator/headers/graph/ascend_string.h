#pragma once
#include <cstdint>
#include <string>

namespace ge {

class AscendString {
public:
    AscendString(const char* text = "") : text(text ? text : "") {}
    const char* GetString() const { return text.c_str(); }
    uint64_t GetLength() const { return text.size(); }
    bool operator==(const AscendString& other) const { return text == other.text; }
    bool operator!=(const AscendString& other) const { return text != other.text; }
    bool operator<(const AscendString& other) const { return text < other.text; }

private:
    std::string text;
};

}
