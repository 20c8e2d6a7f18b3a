// A lock for the few moments in which worker threads share something. libc has none that every
// platform offers, and nothing is held for longer than an allocation, so it spins.
#ifndef BRM_BASE_LOCK_H
#define BRM_BASE_LOCK_H

#include <stdatomic.h>

// Start from all zero.
typedef struct brm_lock {
    atomic_uint is_held;
} brm_lock;

static inline void brm_acquire(brm_lock *lock)
{
    while (atomic_exchange_explicit(&lock->is_held, 1, memory_order_acquire) != 0) {
        while (atomic_load_explicit(&lock->is_held, memory_order_relaxed) != 0) {
        }
    }
}

static inline void brm_unlock(brm_lock *lock)
{
    atomic_store_explicit(&lock->is_held, 0, memory_order_release);
}

#endif
