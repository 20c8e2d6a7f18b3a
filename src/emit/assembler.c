#include "emit/assembler.h"

#include "emit/shape.h"

#define MAX_OPS (INT32_MAX / sizeof(brm_op))
#define ASIDE (UINT32_C(1) << 31)
#define MAX_THREADING 8 // jumps that one is taken past

// Until the end, an op's `jump` is a label, and a label is the number of an op.
typedef struct link {
    const brm_op **pointer;
    brm_label label;
} link;

static void *extend(brm_assembler *as, brm_buffer *buffer, size_t size)
{
    buffer->allocator = &as->arena->allocator;
    char *room = as->arena->failed ? NULL : brm_buffer_extend(buffer, size);
    as->arena->failed |= room == NULL;
    return room != NULL ? memset(room, 0, size) : NULL;
}

static uint32_t count_ops(const brm_buffer *ops)
{
    return (uint32_t)(ops->length / sizeof(brm_op));
}

brm_label brm_new_labels(brm_assembler *as, size_t count)
{
    size_t first = as->labels.length / sizeof(uint32_t);
    extend(as, &as->labels, (count + (first == 0)) * sizeof(uint32_t));
    return (brm_label)(first + (first == 0));
}

void brm_bind_label(brm_assembler *as, brm_label label)
{
    if (!as->arena->failed) {
        ((uint32_t *)as->labels.bytes)[label] =
            as->is_aside ? ASIDE | count_ops(&as->aside) : count_ops(&as->ops);
    }
}

void brm_link_label(brm_assembler *as, const brm_op **pointer, brm_label label)
{
    link *made = extend(as, &as->links, sizeof *made);
    if (made != NULL) {
        *made = (link){pointer, label};
    }
}

void brm_add_instruction(brm_assembler *as, brm_instruction in, brm_label target, bool jumps_if)
{
    as->arena->failed |= count_ops(&as->ops) + count_ops(&as->aside) == MAX_OPS;
    brm_op *op = extend(as, as->is_aside ? &as->aside : &as->ops, sizeof *op);
    if (op != NULL) {
        *op = (brm_op){(uint8_t)(2 * in.code + !jumps_if),
                       {(uint8_t)in.a.base, (uint8_t)in.b.base, (uint8_t)in.c.base},
                       (int32_t)target,
                       {in.a.offset, in.b.offset, in.c.offset},
                       as->node,
                       .wake_bit = in.wake_bit};
    }
}

// Each takes the same room on every platform.
static brm_operand add_constant(brm_assembler *as, const void *content, size_t size, size_t room)
{
    brm_operand operand = {BRM_IN_CONSTANTS, (uint32_t)as->constants.length};
    char *copy = extend(as, &as->constants, room);
    if (copy != NULL) {
        memcpy(copy, content, size);
    }
    return operand;
}

brm_operand brm_constant(brm_assembler *as, brm_value value)
{
    return add_constant(as, &value.as_vec3, brm_bytes_in_use(value.type),
                        (brm_type_size(value.type) + 3) & ~3U);
}

brm_operand brm_pointer_operand(brm_assembler *as, const void *pointer)
{
    return add_constant(as, &pointer, sizeof pointer, sizeof(uint64_t));
}

static bool is_jump(const brm_op *op)
{
    return op->code == 2 * BRM_VM_JUMP;
}

// Has each label stand for where the jumps at it lead.
static void thread_jumps(const brm_op *ops, uint32_t *labels, size_t label_count)
{
    for (size_t label = label_count; --label > 0;) {
        for (int i = 0; i < MAX_THREADING && is_jump(&ops[labels[label]]); i++) {
            labels[label] = labels[ops[labels[label]].jump];
        }
    }
}

enum {
    IS_TARGET = 1,
    IS_DROPPED = 2,
};

// Drops each jump that nothing reaches or that goes to the next instruction, and turns round each
// test that only skips one. No label stands for a jump, so the next instruction is known when
// going backwards.
static void drop_jumps(brm_op *ops, uint32_t count, const uint32_t *labels, uint32_t *marks)
{
    for (uint32_t at = 0; at < count; at++) {
        bool is_in_table = ops[at].code == 2 * BRM_VM_SWITCH;
        for (uint32_t left = is_in_table ? ops[at].operands[0] : 0; left > 0; left--) {
            marks[++at] = IS_TARGET;
        }
    }
    for (uint32_t at = count - 1, next = count; at > 0; at--) {
        brm_op *op = &ops[at];
        if (is_jump(op) && marks[at] != IS_TARGET) {
            // A quick update goes on from either side of an UPDATE, and must know which is which.
            if (brm_flow_of(op - 1) == BRM_FLOW_TEST && op[-1].code / 2 != BRM_VM_UPDATE &&
                labels[op[-1].jump] == next) {
                op[-1].code ^= 1;
                op[-1].jump = op->jump;
                marks[at] = IS_DROPPED;
            } else if (labels[op->jump] == next || !brm_falls_through(op - 1)) {
                marks[at] = IS_DROPPED;
            } else if (ops[labels[op->jump]].code == 2 * BRM_VM_END) {
                *op = ops[labels[op->jump]];
            }
        }
        next = marks[at] == IS_DROPPED ? next : at;
    }
}

static void append_aside(brm_assembler *as)
{
    uint32_t count = count_ops(&as->ops);
    uint32_t *labels = (uint32_t *)as->labels.bytes;
    as->arena->failed |= !brm_buffer_add(&as->ops, as->aside.bytes, as->aside.length);
    for (size_t label = 0; label < as->labels.length / sizeof *labels; label++) {
        labels[label] += (labels[label] & ASIDE) != 0 ? count - ASIDE : 0;
    }
}

static void finish(brm_assembler *as, brm_code *code)
{
    uint32_t count = count_ops(&as->ops);
    uint32_t *numbers = extend(as, &as->constants, 0) != NULL
                            ? brm_allocate(&as->arena->allocator, count * sizeof *numbers)
                            : NULL;
    if (numbers == NULL) {
        as->arena->failed = true;
        return;
    }
    brm_op *drafts = (brm_op *)as->ops.bytes;
    uint32_t *labels = (uint32_t *)as->labels.bytes;
    size_t label_count = as->labels.length / sizeof *labels;
    thread_jumps(drafts, labels, label_count);
    for (size_t label = 1; label < label_count; label++) {
        numbers[labels[label]] = IS_TARGET;
    }
    drop_jumps(drafts, count, labels, numbers);
    for (uint32_t at = 0; at < count; at++) {
        numbers[at] = numbers[at] == IS_DROPPED ? UINT32_MAX : code->op_count++;
    }
    brm_op *ops = brm_arena_allocate(as->arena, code->op_count, sizeof *ops);
    code->constants = brm_arena_string(as->arena, as->constants.bytes, as->constants.length);
    for (uint32_t at = 0; !as->arena->failed && at < count; at++) {
        if (numbers[at] != UINT32_MAX) {
            int32_t target =
                (int32_t)(drafts[at].jump != 0 ? numbers[labels[drafts[at].jump]] : numbers[at]);
            ops[numbers[at]] = drafts[at];
            ops[numbers[at]].jump = (target - (int32_t)numbers[at]) * (int32_t)sizeof *ops;
        }
    }
    const link *links = (const link *)as->links.bytes;
    for (size_t i = 0; !as->arena->failed && i < as->links.length / sizeof *links; i++) {
        *links[i].pointer = &ops[numbers[labels[links[i].label]]];
    }
    code->ops = ops;
    brm_release(&as->arena->allocator, numbers, count * sizeof *numbers);
}

bool brm_assemble(brm_assembler *as, brm_code *code)
{
    if (!as->arena->failed) {
        append_aside(as);
        finish(as, code);
    }
    brm_buffer_free(&as->aside);
    brm_buffer_free(&as->ops);
    brm_buffer_free(&as->labels);
    brm_buffer_free(&as->constants);
    brm_buffer_free(&as->links);
    return !as->arena->failed;
}
