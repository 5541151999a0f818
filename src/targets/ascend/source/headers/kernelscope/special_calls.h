// The calls whose C++ forms do not follow from the table, and the compiler's older spellings of some others.
#pragma once

namespace __ks {

template <typename Params, typename T>
inline void copyPadded(Local dst, Global src, const Params& params, const AscendC::DataCopyPadExtParams<T>& pad)
{
    call("DataCopyPad", listOf(), dst, src, params.__fields(), listOf(pad.isPad, pad.leftPadding, pad.rightPadding, Scalar(pad.paddingValue)));
}

}

namespace AscendC {

inline int64_t GetBlockIdx() { return __ks::call("GetBlockIdx", __ks::listOf()); }
inline int64_t GetBlockNum() { return __ks::call("GetBlockNum", __ks::listOf()); }

template <typename T>
inline void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad)
{
    __ks::copyPadded(dst, src, params, pad);
}

template <typename T>
inline void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params, const DataCopyPadParams& pad)
{
    DataCopyPadExtParams<T> typed{pad.isPad, pad.leftPadding, pad.rightPadding, T{}};
    __builtin_memcpy(&typed.paddingValue, &pad.paddingValue, sizeof(T));
    __ks::copyPadded(dst, src, params, typed);
}

template <typename T>
inline void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params)
{
    __ks::call("DataCopyPad", __ks::listOf(), dst, src, params.__fields());
}

template <typename T>
inline void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    __ks::call("DataCopyPad", __ks::listOf(), dst, src, params.__fields());
}

/** The name is also that of a library call. */
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }

/** Flags between two pipes, as an object. */
template <pipe_t from, pipe_t to>
struct TQueSync {
    void SetFlag(TEventID id) { __ks::call("flagBetween", "SetFlag", __ks::named(from), __ks::named(to), id); }
    void WaitFlag(TEventID id) { __ks::call("flagBetween", "WaitFlag", __ks::named(from), __ks::named(to), id); }
};

inline void Trap() { __ks::call("Trap"); }

}

namespace __ks::builtins {

inline int64_t get_block_idx() { return AscendC::GetBlockIdx(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline void pipe_barrier(pipe_t pipe) { call("PipeBarrier", listOf(), named(pipe)); }
inline void set_flag(pipe_t from, pipe_t to, int32_t id) { call("flagBetween", "SetFlag", named(from), named(to), id); }
inline void wait_flag(pipe_t from, pipe_t to, int32_t id) { call("flagBetween", "WaitFlag", named(from), named(to), id); }

/** The compiler's variables. */
template <int64_t (*read)()>
struct Register {
    operator int64_t() const { return read(); }
};
inline constexpr Register<get_block_idx> block_idx;
inline constexpr Register<get_block_num> block_num;

}
