#include "station.h"

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/test.h"

brm_time real_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * BRM_SECOND + now.tv_nsec / 1000;
}

bool station_open(station *self, const char *address, bool is_host, const char *code)
{
    *self = (station){.program = compile_brain(pig_brain)};
    brm_enet_def def = {sizeof def, address, is_host, code};
    return brm_enet_create(&def, &self->enet, NULL, 0) == BRM_OK &&
           machine_open(&self->game, self->program,
                        (brm_net_def){.is_host = is_host,
                                      .send = brm_enet_send,
                                      .send_context = self->enet}) == BRM_OK;
}

void station_close(void *closing)
{
    station *self = closing;
    machine_close(&self->game);
    brm_enet_destroy(self->enet);
    brm_program_destroy(self->program);
    *self = (station){0};
}

void station_frame(station *self, brm_time now)
{
    machine_think(&self->game, FRAME);
    brm_enet_update(self->enet, self->game.session, now);
}

brm_enet_info station_info(const station *self)
{
    brm_enet_info info = {.size = sizeof info};
    brm_describe_enet(self->enet, &info);
    return info;
}

void end_child(void *child)
{
    pid_t *pid = child;
    if (*pid > 0) {
        kill(*pid, SIGKILL);
        waitpid(*pid, NULL, 0);
        *pid = 0;
    }
}

void start_child(pid_t *child, void (*play)(const void *context), const void *context)
{
    *child = fork();
    assert_true(*child >= 0);
    if (*child == 0) {
        alarm(120); // should the test itself be killed
        play(context);
        _exit(0);
    }
    after_test(end_child, child);
}
