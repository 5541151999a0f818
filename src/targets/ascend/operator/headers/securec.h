// The vendor's bounded forms of the C library's functions. Each refuses what would not fit in its destination.
#pragma once
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>

using errno_t = int;
#define EOK 0

inline errno_t memmove_s(void* to, uint64_t room, const void* from, uint64_t count)
{
    if (!to || !from) return EINVAL;
    if (room == 0 || count > room) return ERANGE;
    std::memmove(to, from, count);
    return EOK;
}

inline errno_t memcpy_s(void* to, uint64_t room, const void* from, uint64_t count) { return memmove_s(to, room, from, count); }

inline errno_t strcpy_s(char* to, uint64_t room, const char* from) { return memmove_s(to, room, from, from ? std::strlen(from) + 1 : 0); }

inline errno_t memset_s(void* to, uint64_t room, int byte, uint64_t count)
{
    if (!to) return EINVAL;
    std::memset(to, byte, count < room ? count : room);
    return room == 0 || count > room ? ERANGE : EOK;
}

/** Gives -1 if the text was cut to `count` characters. */
inline int vsnprintf_s(char* to, uint64_t room, uint64_t count, const char* format, va_list values)
{
    const uint64_t bytes = count < room ? count + 1 : room;
    const int length = std::vsnprintf(to, bytes, format, values);
    return static_cast<uint64_t>(length) < bytes ? length : -1;
}

inline int snprintf_s(char* to, uint64_t room, uint64_t count, const char* format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf_s(to, room, count, format, values);
    va_end(values);
    return length;
}

#define sprintf_s(to, room, ...) snprintf_s(to, room, room, __VA_ARGS__)
