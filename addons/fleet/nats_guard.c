// Starts the NATS client, and blocks SIGPIPE around its calls.
#include "nats_guard.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

// The client's start calls srand() and rand(), and ignores SIGPIPE. In the GNU C library, rand()
// draws on whatever state random() has been given.
natsStatus brm_start_nats(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int32_t spare_state[32];
    struct sigaction handling;
    pthread_mutex_lock(&lock);
    pipe_guard guard = brm_guard_pipe();
    sigaction(SIGPIPE, NULL, &handling);
    char *state = initstate(1, (char *)spare_state, sizeof spare_state);
    natsStatus status = nats_Open(-1);
    setstate(state);
    sigaction(SIGPIPE, &handling, NULL);
    brm_unguard_pipe(guard);
    pthread_mutex_unlock(&lock);
    return status;
}

static sigset_t pipe_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    return signals;
}

static bool is_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

pipe_guard brm_guard_pipe(void)
{
    sigset_t signals = pipe_signal();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    return (pipe_guard){sigismember(&before, SIGPIPE) == 1, is_pending()};
}

void brm_unguard_pipe(pipe_guard guard)
{
    sigset_t signals = pipe_signal();
    int taken;
    if (!guard.was_pending && is_pending()) {
        sigwait(&signals, &taken);
    }
    if (!guard.was_blocked) {
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    }
}
