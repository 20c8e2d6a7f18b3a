// Hints that keep the hot paths tight. None changes what the code means.
#ifndef BRM_BASE_COMPILER_H
#define BRM_BASE_COMPILER_H

// It has those that generated C needs too.
#include "bramble/internal/vm.h"

#ifdef __GNUC__
#define BRM_NO_INLINE __attribute__((noinline))
#define BRM_PREFETCH(address) __builtin_prefetch(address)
#define BRM_UNREACHABLE() __builtin_unreachable()
#define BRM_PRINTF(at, first) __attribute__((format(printf, at, first)))
#else
#define BRM_NO_INLINE
#define BRM_PREFETCH(address) ((void)(address))
#define BRM_UNREACHABLE() ((void)0)
#define BRM_PRINTF(at, first)
#endif

#endif
