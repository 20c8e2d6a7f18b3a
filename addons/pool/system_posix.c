// Threads, locks and atomics, on pthreads.
#define _GNU_SOURCE // for sched_getaffinity
#include "system.h"

#ifndef _WIN32
#include <sched.h>
#include <unistd.h>

static void *enter_thread(void *argument)
{
    brm_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool brm_thread_start(brm_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    // If the size is refused, the system's own stands.
    (void)pthread_attr_setstacksize(&attributes, BRM_THREAD_STACK_BYTES);
    bool started = pthread_create(&thread->handle, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void brm_thread_join(brm_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

uint32_t brm_processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

void brm_spin(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

bool brm_monitor_open(brm_monitor *monitor)
{
    if (pthread_mutex_init(&monitor->lock, NULL) != 0) {
        return false;
    }
    if (pthread_cond_init(&monitor->signal, NULL) != 0) {
        pthread_mutex_destroy(&monitor->lock);
        return false;
    }
    return true;
}

void brm_monitor_close(brm_monitor *monitor)
{
    pthread_cond_destroy(&monitor->signal);
    pthread_mutex_destroy(&monitor->lock);
}

void brm_monitor_wait(brm_monitor *monitor, bool (*is_ready)(void *context), void *context)
{
    pthread_mutex_lock(&monitor->lock);
    while (!is_ready(context)) {
        pthread_cond_wait(&monitor->signal, &monitor->lock);
    }
    pthread_mutex_unlock(&monitor->lock);
}

void brm_monitor_wake_all(brm_monitor *monitor)
{
    // Passing through the lock waits out a thread that has tested but is not yet asleep.
    pthread_mutex_lock(&monitor->lock);
    pthread_mutex_unlock(&monitor->lock);
    pthread_cond_broadcast(&monitor->signal);
}

uint32_t brm_atomic_load(brm_atomic *atomic)
{
    return atomic_load(atomic);
}

void brm_atomic_store(brm_atomic *atomic, uint32_t value)
{
    atomic_store(atomic, value);
}

bool brm_atomic_replace(brm_atomic *atomic, uint32_t expected, uint32_t value)
{
    return atomic_compare_exchange_strong(atomic, &expected, value);
}

uint32_t brm_atomic_add(brm_atomic *atomic, uint32_t amount)
{
    return atomic_fetch_add(atomic, amount) + amount;
}

uint32_t brm_atomic_subtract(brm_atomic *atomic, uint32_t amount)
{
    return atomic_fetch_sub(atomic, amount) - amount;
}
#endif
