// What the pool needs of the system, on pthreads or Win32. C11's threads.h is missing from common
// tool chains, and ThreadSanitizer cannot follow it.
#ifndef BRAMBLE_POOL_SYSTEM_H
#define BRAMBLE_POOL_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

// Leaves run on these threads, and some C libraries give a thread as little as 128 KiB.
#define BRM_THREAD_STACK_BYTES (8u << 20)

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef HANDLE brm_thread_handle;
typedef SRWLOCK brm_lock;
typedef CONDITION_VARIABLE brm_signal;
typedef volatile LONG brm_atomic;
#else
#include <pthread.h>
#include <stdatomic.h>
typedef pthread_t brm_thread_handle;
typedef pthread_mutex_t brm_lock;
typedef pthread_cond_t brm_signal;
typedef _Atomic uint32_t brm_atomic;
#endif

typedef struct brm_thread {
    void (*run)(void *argument);
    void *argument;
    brm_thread_handle handle;
} brm_thread;

// Set `run` and `argument` first. `thread` must stay where it is until joined.
bool brm_thread_start(brm_thread *thread);
void brm_thread_join(brm_thread *thread);

// Those that this process may use; at least 1.
uint32_t brm_processor_count(void);

// One turn of a busy wait.
void brm_spin(void);

// A place for threads to sleep until something that they test becomes true.
typedef struct brm_monitor {
    brm_lock lock;
    brm_signal signal;
} brm_monitor;

bool brm_monitor_open(brm_monitor *monitor);
void brm_monitor_close(brm_monitor *monitor);
void brm_monitor_wait(brm_monitor *monitor, bool (*is_ready)(void *context), void *context);
void brm_monitor_wake_all(brm_monitor *monitor);

// All sequentially consistent. The two that count return the new value.
uint32_t brm_atomic_load(brm_atomic *atomic);
void brm_atomic_store(brm_atomic *atomic, uint32_t value);
bool brm_atomic_replace(brm_atomic *atomic, uint32_t expected, uint32_t value);
uint32_t brm_atomic_add(brm_atomic *atomic, uint32_t amount);
uint32_t brm_atomic_subtract(brm_atomic *atomic, uint32_t amount);

#endif
