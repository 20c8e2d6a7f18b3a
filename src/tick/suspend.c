#include "tick/suspend.h"

#include "tick/visit.h"

#define MAX_ROOM_EACH 512 // that a queue keeps for a suspended visit's effects

// A command's payload. The thread's state follows.
typedef struct suspended {
    const brm_op *op;
    size_t from, to; // where in the queue its later effects lie
} suspended;

typedef enum direction {
    MEASURING,
    SAVING,
    RESTORING,
} direction;

typedef struct copier {
    direction way;
    char *bytes;
    size_t size;
} copier;

static void copy(copier *c, void *live, size_t size)
{
    if (c->way == SAVING) {
        memcpy(c->bytes + c->size, live, size);
    } else if (c->way == RESTORING) {
        memcpy(live, c->bytes + c->size, size);
    }
    c->size += size;
}

// Each part's size is known from those before it, so one function serves in both directions.
static void copy_visit(copier *c, brm_thread *thread, const brm_op *op)
{
    brm_vm *vm = &thread->vm;
    brm_vm own = *vm;
    copy(c, vm, sizeof *vm);
    vm->call.world = vm->thread = thread;
    vm->registers = own.registers;
    vm->top = own.top;
    vm->block = own.block;
    copy(c, (char *)thread + offsetof(brm_thread, plan),
         offsetof(brm_thread, turn) - offsetof(brm_thread, plan));
    copy(c, vm->registers, op->operands[1] * sizeof *vm->registers);
    copy(c, thread->ranks, op->operands[2] * sizeof *thread->ranks);
    if (vm->is_branch_saved) {
        copy(c, thread->spare_records, vm->challenge->operands[1]);
    }
    for (uint32_t i = 0; i < thread->offer_count; i++) {
        copy(c, &thread->offered[i], sizeof *thread->offered);
        copy(c, &thread->offers[thread->offered[i]], sizeof *thread->offers);
    }
    for (uint32_t id = thread->last_overlay; id != 0; id = thread->overlays[id].next) {
        copy(c, &thread->overlays[id], sizeof *thread->overlays);
        thread->overlays[id].stamp = thread->overlay_stamp;
        const brm_name *name = thread->core->registry.names[id];
        if (brm_is_aggregate(name->value.type)) {
            copy(c, thread->rooms + name->room.own, brm_size_of(&name->place->variable->info));
        }
    }
}

static brm_result apply_later_effects(brm_world *world, const brm_command *command,
                                      const void *payload)
{
    (void)command;
    const suspended *visit = payload;
    size_t at = visit->from;
    return brm_apply_commands(world, &at, visit->to) ? BRM_OK : BRM_ERROR_MEMORY;
}

bool brm_find_later_effects(brm_command *command, size_t *from, size_t *to)
{
    if (command->apply != apply_later_effects) {
        return false;
    }
    const suspended *visit = brm_payload(command);
    *from = visit->from;
    *to = visit->to;
    return true;
}

static size_t room_for_effects(const brm_core *core)
{
    return core->effect_reserve < MAX_ROOM_EACH ? core->effect_reserve : MAX_ROOM_EACH;
}

bool brm_suspend(brm_thread *thread, const brm_op *op)
{
    copier c = {MEASURING, NULL, 0};
    copy_visit(&c, thread, op);
    thread->suspended_reserve += room_for_effects(thread->core);
    suspended *visit = brm_enqueue(thread, (brm_command){apply_later_effects,
                                                         {thread->vm.call.agent},
                                                         0,
                                                         (uint32_t)(sizeof *visit + c.size)});
    if (visit == NULL) {
        thread->suspended_reserve -= room_for_effects(thread->core);
        return false;
    }
    *visit = (suspended){op, 0, 0};
    copy_visit(&(copier){SAVING, (char *)(visit + 1), 0}, thread, op);
    for (; thread->offer_count > 0; thread->offer_count--) {
        thread->offers[thread->offered[thread->offer_count - 1]].is_present = false;
    }
    thread->vm.challenge = NULL;
    thread->vm.is_branch_saved = thread->is_delivering = thread->is_further_pass =
        thread->vm.is_quick = false;
    thread->vm.written = 0;
    brm_stay_awake(thread);
    return true;
}

void brm_resume_suspended(brm_thread *thread, void (*go_on)(brm_thread *thread, const brm_op *op))
{
    for (size_t at = 0; thread->suspended_reserve > 0;) {
        brm_command *command = (brm_command *)(thread->queue.bytes + at);
        size_t size = brm_queued_size(command->payload_size);
        if (command->apply == apply_later_effects) {
            suspended *visit = brm_payload(command);
            thread->suspended_reserve -= room_for_effects(thread->core);
            thread->overlay_stamp++;
            visit->from = thread->queue.size;
            copy_visit(&(copier){RESTORING, (char *)(visit + 1), 0}, thread, visit->op);
            go_on(thread, visit->op);
            visit =
                brm_payload((brm_command *)(thread->queue.bytes + at)); // the queue may have moved
            visit->to = thread->queue.size;
        }
        at += size;
    }
    thread->vm.record = NULL;
}
