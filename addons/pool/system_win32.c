// Threads, locks and atomics, on Win32.
#include "system.h"

#ifdef _WIN32
#include <process.h>

static unsigned __stdcall enter_thread(void *argument)
{
    brm_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool brm_thread_start(brm_thread *thread)
{
    thread->handle = (HANDLE)_beginthreadex(NULL, BRM_THREAD_STACK_BYTES, enter_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void brm_thread_join(brm_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

uint32_t brm_processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

void brm_spin(void)
{
    YieldProcessor();
}

bool brm_monitor_open(brm_monitor *monitor)
{
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->signal);
    return true;
}

void brm_monitor_close(brm_monitor *monitor)
{
    (void)monitor;
}

void brm_monitor_wait(brm_monitor *monitor, bool (*is_ready)(void *context), void *context)
{
    AcquireSRWLockExclusive(&monitor->lock);
    while (!is_ready(context)) {
        SleepConditionVariableSRW(&monitor->signal, &monitor->lock, INFINITE, 0);
    }
    ReleaseSRWLockExclusive(&monitor->lock);
}

void brm_monitor_wake_all(brm_monitor *monitor)
{
    // Passing through the lock waits out a thread that has tested but is not yet asleep.
    AcquireSRWLockExclusive(&monitor->lock);
    ReleaseSRWLockExclusive(&monitor->lock);
    WakeAllConditionVariable(&monitor->signal);
}

uint32_t brm_atomic_load(brm_atomic *atomic)
{
    return (uint32_t)InterlockedCompareExchange(atomic, 0, 0);
}

void brm_atomic_store(brm_atomic *atomic, uint32_t value)
{
    InterlockedExchange(atomic, (LONG)value);
}

bool brm_atomic_replace(brm_atomic *atomic, uint32_t expected, uint32_t value)
{
    return InterlockedCompareExchange(atomic, (LONG)value, (LONG)expected) == (LONG)expected;
}

uint32_t brm_atomic_add(brm_atomic *atomic, uint32_t amount)
{
    return (uint32_t)InterlockedExchangeAdd(atomic, (LONG)amount) + amount;
}

uint32_t brm_atomic_subtract(brm_atomic *atomic, uint32_t amount)
{
    return brm_atomic_add(atomic, 0u - amount);
}
#endif
