// Draws the schema of a plan.
#include "snapshot/schema.h"

#include "base/hash.h"
#include "snapshot/image.h"

#include <stdio.h>

static brm_schema_role role_of(const brm_plan_node *node)
{
    static const uint8_t roles[] = {
        [BRM_CLAUSE_TASK] = BRM_ROLE_TASK,
        [BRM_CLAUSE_CALL] = BRM_ROLE_CALL,
        [BRM_CLAUSE_REQUEST] = BRM_ROLE_REQUEST,
        [BRM_CLAUSE_WAIT] = BRM_ROLE_WAIT,
        [BRM_CLAUSE_WAIT_UNTIL] = BRM_ROLE_WATCH,
        [BRM_CLAUSE_WAIT_FOR] = BRM_ROLE_WATCH,
        [BRM_CLAUSE_IDLE] = BRM_ROLE_WATCH,
        [BRM_CLAUSE_SEQUENCE] = BRM_ROLE_SERIES,
        [BRM_CLAUSE_SELECTOR] = BRM_ROLE_SERIES,
        [BRM_CLAUSE_RANDOM_SEQUENCE] = BRM_ROLE_ORDERED,
        [BRM_CLAUSE_RANDOM_SELECTOR] = BRM_ROLE_ORDERED,
        [BRM_CLAUSE_RANKED_SELECTOR] = BRM_ROLE_ORDERED,
        [BRM_CLAUSE_PARALLEL] = BRM_ROLE_PARALLEL,
        [BRM_CLAUSE_RACE] = BRM_ROLE_PARALLEL,
        [BRM_CLAUSE_PRIORITY] = BRM_ROLE_PRIORITY,
        [BRM_CLAUSE_REACTIVE_SEQUENCE] = BRM_ROLE_PRIORITY,
        [BRM_CLAUSE_UTILITY] = BRM_ROLE_PRIORITY,
        [BRM_CLAUSE_COMPOSITE] = BRM_ROLE_CONTROL,
        [BRM_CLAUSE_DECORATOR] = BRM_ROLE_CONTROL,
        [BRM_CLAUSE_WEIGHT] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_SCORE] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_IF] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_WHILE] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_ON] = BRM_ROLE_ON,
        [BRM_CLAUSE_INVERT] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_FORCE_SUCCESS] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_FORCE_FAILURE] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_LOOP] = BRM_ROLE_LOOP,
        [BRM_CLAUSE_REPEAT] = BRM_ROLE_LOOP,
        [BRM_CLAUSE_UNTIL_SUCCESS] = BRM_ROLE_LOOP,
        [BRM_CLAUSE_UNTIL_FAILURE] = BRM_ROLE_LOOP,
        [BRM_CLAUSE_TIMEOUT] = BRM_ROLE_TIMEOUT,
        [BRM_CLAUSE_COOLDOWN] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_CLAIM] = BRM_ROLE_GROUP_CLAIM,
        [BRM_CLAUSE_CLAIM_ENTITY] = BRM_ROLE_ENTITY_CLAIM,
        [BRM_CLAUSE_FOR_EACH] = BRM_ROLE_ITEMS,
        [BRM_CLAUSE_BEST] = BRM_ROLE_ITEMS,
        [BRM_CLAUSE_TRY] = BRM_ROLE_TRY,
        [BRM_CLAUSE_FINALLY] = BRM_ROLE_FINALLY,
        [BRM_CLAUSE_COMMIT] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_SLOT] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_ARGUMENT] = BRM_ROLE_WRAPPER,
        [BRM_CLAUSE_GRAPH] = BRM_ROLE_GRAPH,
        [BRM_CLAUSE_STATE] = BRM_ROLE_STATE,
        [BRM_CLAUSE_RUN] = BRM_ROLE_RUN,
        [BRM_CLAUSE_HANDLE_EXIT] = BRM_ROLE_EXIT,
        [BRM_CLAUSE_HANDLE_TIMER] = BRM_ROLE_TIMER,
        [BRM_CLAUSE_ROOT] = BRM_ROLE_ROOT,
        [BRM_CLAUSE_PAIR] = BRM_ROLE_PAIR,
    };
    bool claims_in_world =
        node->kind == BRM_CLAUSE_CLAIM && node->clause->variable->storage == BRM_STORED_WORLD;
    return claims_in_world ? BRM_ROLE_WORLD_CLAIM : (brm_schema_role)roles[node->kind];
}

// Spaces do not count, so that formatting a file changes nothing.
static uint32_t hash_text(const char *text)
{
    uint64_t hash = BRM_HASH_START;
    for (; *text != '\0'; text++) {
        hash = (unsigned char)*text > ' ' ? brm_hash_bytes(hash, text, 1) : hash;
    }
    return (uint32_t)brm_mix(hash);
}

// Fields are gone through twice: to count them while they have no room, and then to list them.
static void add_field(brm_fields *fields, const brm_param_info *info, uint32_t offset,
                      const brm_expr *source)
{
    if (fields->infos != NULL) {
        fields->infos[fields->count] = *info;
        fields->offsets[fields->count] = offset;
        fields->sources[fields->count] = source;
    }
    fields->count++;
}

static bool make_room(brm_arena *arena, brm_fields *fields)
{
    fields->infos = brm_arena_allocate(arena, fields->count, sizeof *fields->infos);
    fields->offsets = brm_arena_allocate(arena, fields->count, sizeof *fields->offsets);
    fields->sources = brm_arena_allocate(arena, fields->count, sizeof(brm_expr *));
    fields->count = 0;
    return !arena->failed;
}

// Its locals come first.
static void list_held(brm_fields *fields, const brm_plan_node *node, brm_schema_role role)
{
    bool captures = role == BRM_ROLE_TASK || role == BRM_ROLE_CONTROL || role == BRM_ROLE_REQUEST;
    uint32_t offset = brm_args_offset(node);
    for (uint32_t i = 0; i < node->local_count; i++) {
        const brm_local *local = &node->locals[i];
        add_field(fields, &local->place.variable->info, local->place.offset, &local->value);
    }
    for (uint32_t i = 0; captures && i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        if (arg->kind != BRM_TERM_CONSTANT) {
            add_field(fields, &node->clause->symbol->params[i]->info, offset, arg);
            offset += brm_size_of_expr(arg);
        }
    }
}

// Either its holds or its stopwatches.
static void list_within(brm_fields *fields, const brm_plan *plan, const brm_expr *expr,
                        bool of_holds)
{
    static const brm_param_info stopwatch = {.name = BRM_STOPWATCH_NAME, .type = BRM_BOOL};
    if (expr != NULL && of_holds && expr->kind == BRM_TERM_HOLD) {
        brm_param_info info = {"hold", (brm_type)expr->type, .enumeration = expr->hold.enumeration};
        add_field(fields, &info, plan->memory + expr->hold.memory, expr);
    } else if (expr != NULL && !of_holds && brm_is_stopwatch(expr->kind)) {
        add_field(fields, &stopwatch, plan->memory + expr->stopwatch->memory, expr);
    }
    for (uint32_t i = 0; expr != NULL && i < expr->operand_count; i++) {
        list_within(fields, plan, &expr->operands[i], of_holds);
    }
}

static void list_memories(brm_fields *fields, const brm_plan *plan, const brm_plan_node *node)
{
    static const brm_param_info cooldown = {.name = "cooldown", .type = BRM_BOOL};
    static const brm_param_info place = {.name = "resume", .type = BRM_INT};
    static const brm_param_info open = {.name = BRM_OPEN_NAME, .type = BRM_INT};
    const brm_expr *terms[] = {node->value, node->margin, node->second, node->third, node->least};
    if (node->opening != 0) {
        add_field(fields, &open, brm_open_mark(plan, node), NULL);
    }
    if (node->kind == BRM_CLAUSE_COOLDOWN || node->clause->resumes) {
        add_field(fields, node->clause->resumes ? &place : &cooldown, plan->memory + node->memory,
                  NULL);
    }
    for (int of_holds = true; of_holds >= 0; of_holds--) {
        for (size_t i = 0; i < sizeof terms / sizeof(brm_expr *); i++) {
            list_within(fields, plan, terms[i], of_holds);
        }
        for (uint32_t i = 0; i < node->arg_count + node->local_count; i++) {
            list_within(fields, plan,
                        i < node->arg_count ? &node->args[i]
                                            : &node->locals[i - node->arg_count].value,
                        of_holds);
        }
    }
}

static bool draw_node(brm_tree_schema *schema, brm_plan *plan, brm_node id)
{
    const brm_plan_node *node = &plan->nodes[id];
    brm_schema_role role = role_of(node);
    brm_schema_node *drawn = &schema->nodes[id];
    *drawn = (brm_schema_node){.role = (uint8_t)role,
                               .parent = node->parent,
                               .end = node->end,
                               .child_count = node->child_count,
                               .name = node->clause->name,
                               .label = node->clause->label,
                               .text = hash_text(node->clause->text)};
    list_held(&drawn->held, node, role);
    list_memories(&drawn->memories, plan, node);
    if (!make_room(&plan->arena, &drawn->held) || !make_room(&plan->arena, &drawn->memories)) {
        return false;
    }
    list_held(&drawn->held, node, role);
    list_memories(&drawn->memories, plan, node);
    if (drawn->memories.count > 0) {
        schema->remembering[schema->remembering_count++] = id;
    }
    if (role == BRM_ROLE_TASK || role == BRM_ROLE_CONTROL) {
        schema->has_resume_hooks |= node->binding->state.resume != NULL;
    }
    return true;
}

static const char *full_name(brm_arena *arena, const brm_variable *variable)
{
    if (variable->storage != BRM_STORED_FIELD) {
        return variable->info.name;
    }
    size_t size = strlen(variable->owner->decl.name) + strlen(variable->info.name) + sizeof ".";
    char *name = brm_arena_allocate(arena, size, 1);
    if (name != NULL) {
        snprintf(name, size, "%s.%s", variable->owner->decl.name, variable->info.name);
    }
    return name;
}

// Tags are left out: they follow from the states that are live.
static bool draw_variables(brm_tree_schema *schema, brm_arena *arena, const brm_layout *layout)
{
    schema->variables.count = layout->program->variable_count;
    schema->event_count = layout->event_count;
    schema->events = brm_arena_allocate(arena, layout->event_count, sizeof(char *));
    if (!make_room(arena, &schema->variables)) {
        return false;
    }
    for (uint32_t i = 0; i < layout->program->variable_count; i++) {
        const brm_place *place = &layout->places[i];
        if (!place->is_shared && place->variable->storage != BRM_STORED_TAG) {
            brm_param_info info = place->variable->info;
            info.name = full_name(arena, place->variable);
            add_field(&schema->variables, &info, place->offset, NULL);
        }
    }
    for (uint32_t i = 0; i < layout->event_count; i++) {
        schema->events[i] = layout->events[i].symbol->decl.name;
    }
    return !arena->failed;
}

static bool keep_bytes(brm_tree_schema *schema, brm_arena *arena)
{
    brm_writer writer = {.arena.allocator = arena->allocator};
    brm_put_schema(&writer, schema);
    void *bytes = writer.failed ? NULL : brm_arena_allocate(arena, writer.out.length, 1);
    schema->bytes = bytes != NULL ? memcpy(bytes, writer.out.bytes, writer.out.length) : NULL;
    schema->size = writer.out.length;
    brm_writer_free(&writer);
    return bytes != NULL;
}

static bool draw(brm_tree_schema *schema, brm_plan *plan)
{
    brm_arena *arena = &plan->arena;
    schema->node_count = plan->node_count;
    schema->nodes = brm_arena_allocate(arena, plan->node_count, sizeof *schema->nodes);
    schema->remembering = brm_arena_allocate(arena, plan->node_count, sizeof(brm_node));
    if (arena->failed || !draw_variables(schema, arena, plan->layout)) {
        return false;
    }
    for (brm_node id = 0; id < plan->node_count; id++) {
        if (!draw_node(schema, plan, id)) {
            return false;
        }
    }
    brm_hash_schema(schema);
    schema->image = brm_make_image(schema, arena);
    return schema->image != NULL && keep_bytes(schema, arena);
}

const brm_tree_schema *brm_schema_of(brm_plan *plan)
{
    if (plan->schema == NULL) {
        plan->arena.failed = false;
        brm_tree_schema *schema = brm_arena_allocate(&plan->arena, 1, sizeof *schema);
        plan->schema = schema != NULL && draw(schema, plan) ? schema : NULL;
    }
    return plan->schema;
}

void brm_hash_schema(brm_tree_schema *schema)
{
    brm_schema_node *nodes = schema->nodes;
    for (brm_node id = schema->node_count; id-- > 0;) {
        brm_schema_node *node = &nodes[id];
        node->likeness = brm_hash_number(
            node->role, brm_hash_bytes(BRM_HASH_START, node->name, strlen(node->name)));
        node->content = brm_hash_number(node->likeness, node->text);
        for (brm_node child = id + 1; child < node->end; child = nodes[child].end) {
            const char *label = nodes[child].label;
            node->content = brm_hash_number(
                node->content, brm_hash_bytes(nodes[child].content, label, strlen(label)));
        }
    }
}
