// An image as bytes. The reader lets through only what fits the schema; brm_migrate() sees to it
// that the result also makes sense to the engine.
#include "snapshot/archive.h"
#include "snapshot/image.h"

// The low two bits are the root's status.
enum {
    IS_GATED = 1 << 2,
    RETHINKS = 1 << 3,
    IS_PAUSED = 1 << 4,
    IS_STOPPED = 1 << 5,
    HAS_EXTRAS = 1 << 6, // an interval, tickets or memories
    JUST_ENDED = 1 << 7,
};

#define MAX_STATE_SIZE 65536

void brm_put_time(brm_writer *writer, brm_time left)
{
    brm_put_number(writer, left == BRM_NEVER ? 0 : (uint64_t)left + 1);
}

brm_time brm_get_time(brm_reader *reader)
{
    brm_time number = (brm_time)brm_get_number(reader, BRM_TIME_MAX + 1);
    return number == 0 ? BRM_NEVER : number - 1;
}

// What the blocks of an image are written with.
typedef struct block_writer {
    brm_writer *spare;
    const brm_plan *plan;
    const brm_string_pool *strings;
} block_writer;

static void put_block(brm_writer *writer, const block_writer *blocks, const brm_part *part)
{
    const brm_binding *binding = blocks->plan->nodes[part->node].binding;
    brm_writer *spare = blocks->spare;
    brm_block_form form = BRM_BLOCK_BYTES;
    if (binding->state.transfer != NULL) {
        bool accepts = brm_transfer_out(binding, (void *)part->block, spare);
        form = accepts ? BRM_BLOCK_TRANSFERRED : BRM_BLOCK_REFUSED;
        writer->failed |= spare->failed;
    } else if (brm_holds_string(blocks->strings, part->block, part->block_size)) {
        form = BRM_BLOCK_REFUSED;
    }
    brm_put_number(writer, (uint64_t)binding->state.version * 4 + form);
    if (form == BRM_BLOCK_TRANSFERRED) {
        brm_put_span(writer, spare->out.bytes, spare->out.length);
    } else if (form == BRM_BLOCK_BYTES) {
        size_t size = part->block_size;
        while (size > 0 && part->block[size - 1] == 0) {
            size--;
        }
        brm_put_number(writer, part->block_size);
        brm_put_span(writer, part->block, size);
    }
}

static void get_block(brm_reader *reader, brm_part *part)
{
    uint64_t number = brm_get_number(reader, (uint64_t)UINT32_MAX * 4 + 3);
    part->version = (uint32_t)(number / 4);
    part->block_form = (uint8_t)(number % 4);
    brm_expect(reader, part->block_form != BRM_BLOCK_LIVE, "a task's state is of no known form");
    if (part->block_form == BRM_BLOCK_BYTES) {
        part->state_size = (uint32_t)brm_get_number(reader, MAX_STATE_SIZE);
        part->block = brm_get_span(reader, &part->block_size);
        brm_expect(reader, part->block_size <= part->state_size, "a task's state is too long");
    } else if (part->block_form == BRM_BLOCK_TRANSFERRED) {
        part->block = brm_get_span(reader, &part->block_size);
    }
}

// A timer's first number says what sort of time it has.
enum {
    TIMER_RUNNING,
    TIMER_FROZEN,
    TIMER_OVERDUE
};

static void put_timer(brm_writer *writer, const brm_part *part)
{
    unsigned sort = part->left < 0 ? TIMER_OVERDUE : TIMER_RUNNING;
    brm_put_number(writer, part->is_frozen ? TIMER_FROZEN : sort);
    brm_put_time(writer, part->left < 0 ? -part->left : part->left);
}

static void get_timer(brm_reader *reader, brm_part *part)
{
    uint64_t sort = brm_get_number(reader, TIMER_OVERDUE);
    brm_time time = brm_get_time(reader);
    brm_expect(reader, sort == TIMER_RUNNING || time != BRM_NEVER, "a timer has no time");
    part->is_frozen = sort == TIMER_FROZEN;
    part->left = sort == TIMER_OVERDUE ? -time : time;
}

static void put_state(brm_writer *writer, const brm_part *part, const brm_schema_node *node)
{
    brm_put_values(writer, part->held, node->held.count);
    switch (node->role) {
    case BRM_ROLE_TASK:
    case BRM_ROLE_CONTROL:
        brm_put_number(writer, (uint64_t)part->count * 3 + part->outcome);
        brm_put_time(writer, part->left);
        break;
    case BRM_ROLE_REQUEST:
        brm_put_number(writer, part->outcome);
        brm_put_number(writer, part->player);
        break;
    case BRM_ROLE_WAIT:
    case BRM_ROLE_TIMEOUT:
    case BRM_ROLE_FINALLY:
        brm_put_time(writer, part->left);
        break;
    case BRM_ROLE_TIMER:
        put_timer(writer, part);
        break;
    case BRM_ROLE_LOOP:
        brm_put_number(writer, part->count);
        break;
    case BRM_ROLE_ORDERED:
        brm_put_number(writer, part->count);
        for (uint32_t i = 0; i < node->child_count; i++) {
            brm_put_number(writer, part->order[i] - part->node - 1);
        }
        break;
    case BRM_ROLE_PARALLEL:
        brm_put_number(writer, part->count);
        brm_put_number(writer, part->failures);
        break;
    case BRM_ROLE_GROUP_CLAIM:
    case BRM_ROLE_WORLD_CLAIM:
    case BRM_ROLE_ENTITY_CLAIM:
        brm_put_number(writer, part->outcome);
        break;
    default:
        break;
    }
}

// `distance` is from the parent's first child.
static brm_node child_at(brm_reader *reader, const brm_tree_schema *schema, brm_node parent,
                         uint64_t distance)
{
    bool is_child = distance < schema->nodes[parent].end - parent - 1 &&
                    schema->nodes[parent + 1 + distance].parent == parent;
    brm_expect(reader, is_child, "a node is not where its tree has it");
    return is_child ? parent + 1 + (brm_node)distance : 0;
}

static void get_state(brm_reader *reader, const brm_tree_schema *schema, brm_part *part)
{
    const brm_schema_node *node = &schema->nodes[part->node];
    brm_get_values(reader, node->held.infos, part->held, node->held.count);
    switch (node->role) {
    case BRM_ROLE_TASK:
    case BRM_ROLE_CONTROL: {
        uint64_t number = brm_get_number(reader, (uint64_t)UINT32_MAX * 3 + 2);
        part->count = (uint32_t)(number / 3);
        part->outcome = (uint8_t)(number % 3);
        part->left = brm_get_time(reader);
        get_block(reader, part);
        break;
    }
    case BRM_ROLE_REQUEST:
        part->outcome = (uint8_t)brm_get_number(reader, BRM_OUTCOME_PLAYING);
        part->player = (brm_node)brm_get_number(reader, schema->node_count - 1);
        break;
    case BRM_ROLE_WAIT:
    case BRM_ROLE_TIMEOUT:
    case BRM_ROLE_FINALLY:
        part->left = brm_get_time(reader);
        break;
    case BRM_ROLE_TIMER:
        get_timer(reader, part);
        break;
    case BRM_ROLE_LOOP:
        part->count = (uint32_t)brm_get_number(reader, INT32_MAX);
        break;
    case BRM_ROLE_ORDERED:
        part->count = (uint32_t)brm_get_number(reader, node->child_count);
        for (uint32_t i = 0; i < node->child_count; i++) {
            part->order[i] = child_at(reader, schema, part->node, brm_get_u32(reader));
        }
        break;
    case BRM_ROLE_PARALLEL:
        part->count = (uint32_t)brm_get_number(reader, node->child_count);
        part->failures = (uint32_t)brm_get_number(reader, node->child_count);
        break;
    case BRM_ROLE_GROUP_CLAIM:
    case BRM_ROLE_WORLD_CLAIM:
    case BRM_ROLE_ENTITY_CLAIM:
        part->outcome = (uint8_t)brm_get_number(reader, BRM_OUTCOME_SUCCESS);
        if (reader->format == 1) {
            part->group.index = brm_get_u32(reader);
            part->group.generation = brm_get_u32(reader);
        }
        break;
    default:
        break;
    }
}

static void put_running(brm_writer *writer, const block_writer *blocks, const brm_image *image,
                        const brm_part *part)
{
    put_state(writer, part, &image->schema->nodes[part->node]);
    if (part->block_form == BRM_BLOCK_LIVE) {
        put_block(writer, blocks, part);
    }
}

// One number gives a part's place under its parent, its standing, and whether a sibling follows.
static void put_part(brm_writer *writer, const block_writer *blocks, const brm_image *image,
                     uint32_t at, bool is_last)
{
    const brm_part *part = &image->parts[at];
    const brm_schema_node *node = &image->schema->nodes[part->node];
    uint64_t distance = at > 0 ? part->node - node->parent - 1 : 0;
    bool has_children = part->end > at + 1;
    uint64_t shape = has_children ? 3 : part->standing;
    brm_put_number(writer, distance * 8 + shape * 2 + is_last);
    if (part->standing == BRM_STANDING_NEXT && at > 0) {
        brm_put_number(writer, part->outcome);
    }
    if (part->standing != BRM_STANDING_RUNNING) {
        return;
    }
    put_running(writer, blocks, image, part);
    for (uint32_t child = at + 1; child < part->end; child = image->parts[child].end) {
        put_part(writer, blocks, image, child, image->parts[child].end == part->end);
    }
}

static void get_parts(brm_reader *reader, brm_image *image, brm_node parent)
{
    brm_node least = 0;
    for (bool is_last = false; !is_last;) {
        uint64_t number = brm_get_number(reader, UINT64_MAX);
        brm_node id =
            parent != BRM_NO_NODE ? child_at(reader, image->schema, parent, number / 8) : 0;
        if (!brm_expect(reader, id >= least, "nodes are out of order")) {
            return;
        }
        least = id + 1;
        is_last = number % 2 != 0;
        uint64_t shape = number / 2 % 4;
        brm_part *part =
            brm_add_part(image, id, shape == 3 ? BRM_STANDING_RUNNING : (brm_standing)shape);
        if (part->standing == BRM_STANDING_RUNNING) {
            get_state(reader, image->schema, part);
        } else if (part->standing == BRM_STANDING_NEXT && id > 0 && reader->format > 1) {
            part->outcome = (uint8_t)brm_get_number(reader, BRM_OUTCOME_FAILURE);
        }
        if (shape == 3) {
            get_parts(reader, image, id);
        }
        part->end = image->part_count;
    }
}

static void put_extras(brm_writer *writer, const block_writer *blocks, const brm_image *image)
{
    brm_put_number(writer, (uint64_t)image->interval);
    brm_put_number(writer, image->tickets);
    brm_put_number(writer, image->memory_count);
    for (uint32_t i = 0; i < image->memory_count; i++) {
        const brm_memory *memory = &image->memories[i];
        brm_put_number(writer, memory->node);
        brm_put_number(writer, memory->field);
        brm_put_time(writer, memory->left);
        brm_put_values(writer, &memory->value, 1);
        if (memory->open != NULL) {
            put_running(writer, blocks, image, memory->open);
        }
    }
}

static void get_open(brm_reader *reader, brm_image *image, brm_memory *memory)
{
    bool is_in_order =
        image->open_count == 0 || image->open_parts[image->open_count - 1].node < memory->node;
    if (brm_expect(reader, is_in_order, "nodes are out of order")) {
        memory->open = brm_add_open_part(image, memory->node);
        get_state(reader, image->schema, memory->open);
    }
}

static void get_extras(brm_reader *reader, brm_image *image)
{
    const brm_tree_schema *schema = image->schema;
    image->interval = (brm_time)brm_get_number(reader, BRM_TIME_MAX);
    image->tickets = brm_get_u32(reader);
    image->event_count =
        reader->format == 1 ? (uint32_t)brm_get_number(reader, schema->event_count) : 0;
    for (uint32_t i = 0; i < image->event_count; i++) {
        uint64_t number = brm_get_number(reader, (uint64_t)schema->event_count * 2 - 1);
        image->events[i] =
            (brm_pending_event){(uint32_t)(number / 2), number % 2 != 0, brm_get_time(reader)};
    }
    image->memory_count = (uint32_t)brm_get_number(reader, image->memory_capacity);
    for (uint32_t i = 0; i < image->memory_count; i++) {
        brm_memory *memory = &image->memories[i];
        memory->node = (brm_node)brm_get_number(reader, schema->node_count - 1);
        memory->field = brm_get_u32(reader);
        memory->left = brm_get_time(reader);
        const brm_fields *fields = &schema->nodes[memory->node].memories;
        if (!brm_expect(reader, memory->field < fields->count, "a node has no such memory")) {
            return;
        }
        brm_get_values(reader, &fields->infos[memory->field], &memory->value, 1);
        memory->open = NULL;
        if (memory->field == 0 && brm_is_openable(&schema->nodes[memory->node])) {
            get_open(reader, image, memory);
        }
    }
}

void brm_put_image(brm_writer *writer, brm_writer *spare, const brm_image *image,
                   const brm_plan *plan, const brm_string_pool *strings)
{
    bool has_extras = image->interval != 0 || image->tickets != 0 || image->memory_count > 0;
    unsigned flags = image->status | (image->is_gated ? IS_GATED : 0U) |
                     (image->rethinks ? RETHINKS : 0U) | (image->is_paused ? IS_PAUSED : 0U) |
                     (image->is_stopped ? IS_STOPPED : 0U) | (has_extras ? HAS_EXTRAS : 0U) |
                     (image->just_ended ? JUST_ENDED : 0U);
    block_writer blocks = {spare, plan, strings};
    brm_put_fixed(writer, flags, 1);
    brm_put_fixed(writer, image->random, 8);
    brm_put_fixed(writer, image->phase, 2);
    brm_put_values(writer, image->variables, image->schema->variables.count);
    if (has_extras) {
        put_extras(writer, &blocks, image);
    }
    put_part(writer, &blocks, image, 0, true);
    if (image->parts[0].standing == BRM_STANDING_NEXT) {
        brm_put_time(writer, image->parts[0].left);
    }
}

void brm_get_image(brm_reader *reader, brm_image *image)
{
    const brm_fields *variables = &image->schema->variables;
    uint64_t flags = brm_get_fixed(reader, 1);
    brm_clear_image(image);
    brm_forget_values(reader);
    image->status = flags & 3;
    image->is_gated = (flags & IS_GATED) != 0;
    image->rethinks = (flags & RETHINKS) != 0;
    image->is_paused = (flags & IS_PAUSED) != 0;
    image->is_stopped = (flags & IS_STOPPED) != 0;
    image->just_ended = (flags & JUST_ENDED) != 0;
    image->random = brm_get_fixed(reader, 8);
    image->phase = (uint16_t)brm_get_fixed(reader, 2);
    image->interval = 0;
    image->tickets = 0;
    brm_get_values(reader, variables->infos, image->variables, variables->count);
    if ((flags & HAS_EXTRAS) != 0) {
        get_extras(reader, image);
    }
    get_parts(reader, image, BRM_NO_NODE);
    if (reader->result == BRM_OK && image->parts[0].standing == BRM_STANDING_NEXT) {
        image->parts[0].left = brm_get_time(reader);
    }
}
