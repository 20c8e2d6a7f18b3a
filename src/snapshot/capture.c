// From an agent's record to its image.
#include "snapshot/image.h"
#include "tick/kept_open.h"
#include "tick/order.h"

brm_image *brm_make_image(const brm_tree_schema *schema, brm_arena *arena)
{
    size_t held = 0;
    size_t memories = 0;
    size_t openable = 0;
    for (brm_node id = 0; id < schema->node_count; id++) {
        bool is_openable = brm_is_openable(&schema->nodes[id]);
        openable += is_openable;
        held += (size_t)schema->nodes[id].held.count * (is_openable ? 2 : 1);
        memories += schema->nodes[id].memories.count;
    }
    brm_image made = {
        .schema = schema,
        .variables = brm_arena_allocate(arena, schema->variables.count, sizeof(brm_value)),
        .events = brm_arena_allocate(arena, schema->event_count, sizeof(brm_pending_event)),
        .memories = brm_arena_allocate(arena, memories, sizeof(brm_memory)),
        .parts = brm_arena_allocate(arena, schema->node_count, sizeof(brm_part)),
        .open_parts = openable > 0 ? brm_arena_allocate(arena, openable, sizeof(brm_part)) : NULL,
        .values = brm_arena_allocate(arena, held, sizeof(brm_value)),
        .orders = brm_arena_allocate(arena, schema->node_count, sizeof(brm_node)),
        .value_capacity = held,
        .memory_capacity = memories,
    };
    brm_image *image = brm_arena_allocate(arena, 1, sizeof *image);
    return arena->failed ? NULL : memcpy(image, &made, sizeof made);
}

void brm_clear_image(brm_image *image)
{
    image->event_count = 0;
    image->memory_count = 0;
    image->part_count = 0;
    image->open_count = 0;
    image->value_count = 0;
    image->order_count = 0;
}

brm_part *brm_add_part(brm_image *image, brm_node node, brm_standing standing)
{
    const brm_schema_node *drawn = &image->schema->nodes[node];
    brm_part *part = &image->parts[image->part_count++];
    *part = (brm_part){.node = node,
                       .end = image->part_count,
                       .standing = (uint8_t)standing,
                       .held = image->values + image->value_count,
                       .order = image->orders + image->order_count};
    image->value_count += drawn->held.count;
    image->order_count += drawn->child_count;
    return part;
}

brm_part *brm_add_open_part(brm_image *image, brm_node node)
{
    brm_part *part = &image->open_parts[image->open_count++];
    *part = (brm_part){.node = node, .held = image->values + image->value_count};
    image->value_count += image->schema->nodes[node].held.count;
    return part;
}

typedef struct capturer {
    brm_image *image;
    const brm_plan *plan;
    const brm_record *record;
} capturer;

static brm_time time_left(const capturer *c, uint32_t offset)
{
    return brm_time_left(brm_load_time(c->record, offset), c->image->clock);
}

static void capture_values(const capturer *c, const brm_fields *fields, brm_value *values)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        values[i] = brm_value_at(brm_field(c->record, fields->offsets[i]), &fields->infos[i]);
    }
}

static void capture_run(const capturer *c, const brm_plan_node *node, brm_part *part)
{
    brm_time wake = brm_load_time(c->record, node->state + BRM_LEAF_WAKE);
    if (wake < 0) {
        part->outcome = wake == BRM_FINISHED_SUCCESS ? BRM_OUTCOME_SUCCESS : BRM_OUTCOME_FAILURE;
    }
    part->left = time_left(c, node->state + BRM_LEAF_WAKE);
    part->count = brm_load_u32(c->record, node->state + BRM_LEAF_TICKET);
    part->block_form = BRM_BLOCK_LIVE;
    part->block = brm_field(c->record, node->block);
    part->block_size = node->binding->state.size;
}

static void capture_request(const capturer *c, const brm_plan_node *node, brm_part *part)
{
    static const uint8_t outcomes[] = {
        [BRM_MAIL_EMPTY] = BRM_OUTCOME_FAILURE,   [BRM_MAIL_ASKED] = BRM_OUTCOME_ASKED,
        [BRM_MAIL_REFUSED] = BRM_OUTCOME_REFUSED, [BRM_MAIL_TAKEN] = BRM_OUTCOME_FAILURE,
        [BRM_MAIL_PLAYING] = BRM_OUTCOME_PLAYING, [BRM_MAIL_SUCCEEDED] = BRM_OUTCOME_SUCCESS,
        [BRM_MAIL_FAILED] = BRM_OUTCOME_FAILURE,
    };
    uint32_t mailbox = c->plan->layout->mailbox;
    if (brm_load_u8(c->record, node->state + BRM_REQUEST_SENT) != 0) {
        part->outcome = outcomes[brm_load_u8(c->record, mailbox + BRM_MAIL_PHASE)];
    }
    if (part->outcome == BRM_OUTCOME_PLAYING) {
        part->player = brm_load_u32(c->record, mailbox + BRM_MAIL_STATE);
    }
}

// Cues that are overdue are played in the order of their times, so those are kept.
static void capture_timer(const capturer *c, brm_node id)
{
    brm_part *part = brm_add_part(c->image, id, BRM_STANDING_RUNNING);
    brm_time time = brm_load_time(c->record, c->plan->nodes[id].state);
    part->is_frozen = time < 0;
    part->left = part->is_frozen ? -1 - time : time == BRM_NEVER ? time : time - c->image->clock;
}

static void capture_state(const capturer *c, brm_part *part)
{
    const brm_plan_node *node = &c->plan->nodes[part->node];
    const brm_schema_node *drawn = &c->image->schema->nodes[part->node];
    capture_values(c, &drawn->held, part->held);
    switch (drawn->role) {
    case BRM_ROLE_TASK:
    case BRM_ROLE_CONTROL:
        capture_run(c, node, part);
        break;
    case BRM_ROLE_REQUEST:
        capture_request(c, node, part);
        break;
    case BRM_ROLE_WAIT:
    case BRM_ROLE_TIMEOUT:
        part->left = time_left(c, node->state);
        break;
    case BRM_ROLE_FINALLY:
        part->left = node->clause->lasts ? time_left(c, node->state) : BRM_NEVER;
        break;
    case BRM_ROLE_LOOP:
        part->count = node->value != NULL ? brm_load_u32(c->record, node->state) : 0;
        break;
    case BRM_ROLE_ORDERED:
        part->count = brm_load_order(c->record, node, 0);
        for (uint32_t i = 0; i < node->child_count; i++) {
            part->order[i] = node->children[brm_load_order(c->record, node, i + 1)];
        }
        break;
    case BRM_ROLE_PARALLEL:
        part->count = brm_load_u32(c->record, node->state + BRM_PARALLEL_SUCCESSES);
        part->failures = brm_load_u32(c->record, node->state + BRM_PARALLEL_FAILURES);
        break;
    case BRM_ROLE_GROUP_CLAIM:
    case BRM_ROLE_WORLD_CLAIM:
    case BRM_ROLE_ENTITY_CLAIM:
        part->outcome =
            brm_load_u8(c->record, node->state) != 0 ? BRM_OUTCOME_SUCCESS : BRM_OUTCOME_NONE;
        break;
    case BRM_ROLE_GRAPH:
    case BRM_ROLE_STATE:
        for (brm_node id = part->node + 1; id < node->end && brm_is_handler(&c->plan->nodes[id]);
             id = c->plan->nodes[id].end) {
            if (c->plan->nodes[id].kind == BRM_CLAUSE_HANDLE_TIMER) {
                capture_timer(c, id);
            }
        }
        break;
    default:
        break;
    }
}

static void capture_strand(const capturer *c, brm_node top);

// Captures the running nodes from `top` down to `id`, but does not set their `end`.
static void capture_path(const capturer *c, brm_node top, brm_node id)
{
    if (id != top) {
        capture_path(c, top, c->plan->nodes[id].parent);
    }
    brm_part *part = brm_add_part(c->image, id, BRM_STANDING_RUNNING);
    part->end = 0;
    capture_state(c, part);
}

static void capture_next(brm_image *image, brm_pc pc)
{
    brm_status result = brm_pc_result(pc);
    brm_add_part(image, brm_pc_node(pc), BRM_STANDING_NEXT)->outcome =
        result == BRM_READY     ? BRM_OUTCOME_NONE
        : result == BRM_SUCCESS ? BRM_OUTCOME_SUCCESS
                                : BRM_OUTCOME_FAILURE;
}

// `top` is node 0, or a parallel's child.
static void capture_strand(const capturer *c, brm_node top)
{
    brm_image *image = c->image;
    brm_pc pc = brm_load_u32(c->record, c->plan->nodes[top].strand);
    if (pc >= BRM_PC_DONE) {
        brm_add_part(image, top, pc == BRM_PC_DONE ? BRM_STANDING_ENDED : BRM_STANDING_NEXT);
        return;
    }
    if (brm_pc_node(pc) == top && brm_pc_is_outside(pc)) {
        capture_next(image, pc);
        return;
    }
    if (pc == brm_before(top + 1) && c->plan->nodes[top].kind == BRM_CLAUSE_ROOT) {
        brm_add_part(image, top, BRM_STANDING_ENDED);
        return;
    }
    uint32_t first = image->part_count;
    const brm_plan_node *node = &c->plan->nodes[brm_pc_node(pc)];
    capture_path(c, top, brm_pc_is_outside(pc) ? node->parent : brm_pc_node(pc));
    uint32_t last = image->part_count;
    if (brm_pc_is_outside(pc)) {
        capture_next(image, pc);
    } else {
        for (uint32_t i = 0; brm_has_strands(node) && i < node->child_count; i++) {
            capture_strand(c, node->children[i]);
        }
    }
    for (uint32_t i = first; i < last; i++) {
        image->parts[i].end = image->parts[i].end == 0 ? image->part_count : image->parts[i].end;
    }
}

static bool capture_open(const capturer *c, brm_memory *memory)
{
    const brm_plan_node *node = &c->plan->nodes[memory->node];
    uint32_t mark = brm_load_u32(c->record, brm_open_mark(c->plan, node));
    if (mark == 0) {
        return false;
    }
    brm_node child = node->child_count > 0 ? node->children[mark - 1] : memory->node;
    memory->value = brm_int((int32_t)(child - memory->node));
    memory->open = brm_add_open_part(c->image, memory->node);
    capture_state(&(capturer){c->image, c->plan, brm_open_view(c->plan, c->record, memory->node)},
                  memory->open);
    return true;
}

// Returns whether it has anything to remember.
static bool capture_memory(const capturer *c, const brm_fields *fields, brm_memory *memory)
{
    const brm_plan_node *node = &c->plan->nodes[memory->node];
    const brm_expr *source = fields->sources[memory->field];
    uint32_t offset = fields->offsets[memory->field];
    if (source == NULL && node->opening != 0) {
        return capture_open(c, memory);
    }
    if (source == NULL && node->clause->resumes) {
        uint32_t ordinal = brm_load_u32(c->record, offset);
        memory->value = brm_int((int32_t)(node->children[ordinal] - memory->node));
        return ordinal > 0;
    }
    if (source == NULL) {
        memory->left = time_left(c, offset);
        return memory->left > 0;
    }
    if (source->kind == BRM_TERM_HOLD) {
        memory->left = time_left(c, offset + BRM_HOLD_UNTIL);
        memory->value = brm_value_at(brm_field(c->record, offset + BRM_HOLD_VALUE),
                                     &fields->infos[memory->field]);
        return brm_load_u8(c->record, offset + BRM_HOLD_HAS_VALUE) != 0;
    }
    uint8_t phase = brm_load_u8(c->record, offset + BRM_STOPWATCH_PHASE);
    brm_time time = c->image->clock - brm_load_time(c->record, offset + BRM_STOPWATCH_SINCE);
    memory->left = time < 0 ? 0 : time < BRM_TIME_MAX ? time : BRM_TIME_MAX;
    memory->value = brm_bool(phase == BRM_IS_TRUE);
    return phase != BRM_NEVER_TRUE;
}

static void capture_memories(const capturer *c, brm_node id)
{
    const brm_fields *fields = &c->image->schema->nodes[id].memories;
    for (uint32_t i = 0; i < fields->count; i++) {
        brm_memory memory = {id, i, 0, brm_bool(false), NULL};
        if (capture_memory(c, fields, &memory)) {
            c->image->memories[c->image->memory_count++] = memory;
        }
    }
}

brm_image *brm_capture(const brm_core *core, uint32_t index, const brm_plan *plan,
                       const brm_record *record)
{
    const brm_tree_schema *schema = plan->schema;
    brm_image *image = schema->image;
    capturer c = {image, plan, record};
    brm_clear_image(image);
    image->clock = brm_clock_of(core, index);
    image->interval = brm_extra_at(core, index)->interval;
    image->random = record->random;
    image->tickets = brm_load_u32(record, BRM_TICKET_COUNTER);
    image->phase = record->phase;
    image->status = record->flags & BRM_AGENT_STATUS;
    image->is_gated = (record->flags & BRM_AGENT_GATED) != 0;
    image->just_ended = (record->flags & BRM_AGENT_JUST_ENDED) != 0;
    image->rethinks = (record->flags & BRM_AGENT_RETHINK) != 0;
    image->is_paused = (record->flags & BRM_AGENT_PAUSED) != 0;
    image->is_stopped = (record->flags & BRM_AGENT_STOPPED) != 0;
    capture_values(&c, &schema->variables, image->variables);
    for (uint32_t i = 0; i < schema->remembering_count; i++) {
        capture_memories(&c, schema->remembering[i]);
    }
    capture_strand(&c, 0);
    if (record->pc == brm_before(0)) {
        image->parts[0].left = time_left(&c, plan->layout->size); // until its first step
    }
    return image;
}
