// What a name stands for, and changes to variables and their parts.
#include <string.h>

#include "mind.h"

brm_value make_aggregate(mind *self, brm_type type, const brm_value *items, uint32_t count)
{
    brm_value *kept = allocate(self->crowd, count * sizeof *kept);
    memcpy(kept, items, count * sizeof *kept);
    return type == TYPE_GOAL ? brm_struct(kept, count) : brm_list(kept, count);
}

static uint32_t unpack(brm_value whole, brm_value *items)
{
    for (uint32_t i = 0; i < brm_count_items(whole); i++) {
        items[i] = brm_get_item(whole, i);
    }
    return brm_count_items(whole);
}

brm_value fit_list(mind *self, brm_value list, uint32_t capacity)
{
    brm_value items[MANY_CAPACITY];
    if (list.type != BRM_LIST || unpack(list, items) <= capacity) {
        return list;
    }
    note_error(self, CASE_CUT_LIST);
    return make_aggregate(self, BRM_LIST, items, capacity);
}

int find_item(brm_value list, brm_value item)
{
    for (uint32_t i = 0; i < brm_count_items(list); i++) {
        if (same_value(brm_get_item(list, i), item)) {
            return (int)i;
        }
    }
    return -1;
}

int argument_of(copy **call, int var)
{
    if (var == VAR_IN_INT && (*call)->parent && (*call)->parent->node->kind == NODE_SLOT) {
        *call = (*call)->parent;
    }
    return (*call)->node->exprs[var - VAR_IN_INT];
}

static brm_value *resolve_block_local(mind *self, copy **at, int *var)
{
    if ((*at)->judged && (*at)->node->local == *var) {
        return (brm_value *)(*at)->judged;
    }
    for (copy *block = (*at)->block; block; block = block->block) {
        if (block->node->local == *var) {
            count_case(self,
                       block->node->kind == NODE_STATE ? CASE_STATE_LOCAL_READ
                                                       : CASE_BLOCK_LOCAL_READ,
                       *var < VAR_ITEM_INT);
            return &block->local;
        }
    }
    *var = (int)var_shapes[*var].stand_in;
    return &self->vars[*var];
}

brm_value *resolve(mind *self, copy **at, int *var)
{
    if (*var < FIRST_FRAME_VAR) {
        return &self->vars[*var];
    }
    if (*var >= FIRST_BLOCK_VAR) {
        return resolve_block_local(self, at, var);
    }
    const expr *exprs = self->crowd->brain->exprs;
    copy *call = (*at)->frame->call;
    const expr *given = &exprs[*var < VAR_OUT ? call->node->exprs[*var - VAR_IN_INT] : 0];
    int meant = *var == VAR_OUT ? call->node->option : 0;
    if (given->op == OP_FOLLOW) {
        count_case(self, CASE_TREE_FOLLOWED, true);
        meant = exprs[given->operands[0]].subject;
    } else if (!meant) {
        return &call->callee.vars[*var - FIRST_FRAME_VAR];
    }
    *at = call;
    *var = meant;
    return resolve(self, at, var);
}

static bool change_list(mind *self, brm_value *list, uint32_t capacity, const change *made)
{
    brm_value items[MANY_CAPACITY + 1];
    uint32_t count = unpack(*list, items);
    int found = find_item(*list, made->value);
    if (made->kind == CHANGE_ADD && count == capacity) {
        note_error(self, CASE_FULL_LIST);
        return false;
    }
    if (made->kind == CHANGE_ADD) {
        items[count++] = made->value;
    } else if (found >= 0) {
        count_case(self, CASE_ITEM_REMOVED, true);
        memmove(items + found, items + found + 1, (--count - (uint32_t)found) * sizeof *items);
    }
    *list = make_aggregate(self, BRM_LIST, items, count);
    return true;
}

static bool change_part(mind *self, brm_value *place, int var, const change *made, int depth)
{
    if (depth == made->depth && made->kind == CHANGE_SET) {
        *place = made->value;
    } else if (depth == made->depth && place->type == BRM_LIST) {
        return change_list(self, place, var == VAR_MANY ? MANY_CAPACITY : LIST_CAPACITY, made);
    } else if (depth == made->depth) {
        *place = combine(made->kind == CHANGE_ADD ? OP_ADD : OP_SUBTRACT, place->type,
                         (brm_value[3]){*place, made->value});
    } else if (place->type == BRM_VEC3) {
        brm_value y = brm_float(place->as_vec3.y);
        change_part(self, &y, var, made, depth + 1);
        place->as_vec3.y = y.as_float;
    } else {
        brm_value items[MANY_CAPACITY];
        uint32_t count = unpack(*place, items);
        if ((uint32_t)made->path[depth] >= count) {
            note_error(self, CASE_BAD_WRITE);
            return false;
        }
        if (!change_part(self, &items[made->path[depth]], var, made, depth + 1)) {
            return false;
        }
        *place = make_aggregate(self, place->type, items, count);
    }
    return true;
}

bool apply_change(mind *self, brm_value *place, int var, const change *made)
{
    return change_part(self, place, var, made, 0);
}

bool change_var(mind *self, copy *at, int var, change made)
{
    brm_value *place = resolve(self, &at, &var);
    if (!apply_change(self, place, var, &made)) {
        return false;
    }
    bool is_shared = var_shapes[var].scope != BRM_SCOPE_AGENT;
    count_case(self, is_shared ? CASE_SHARED_PART_WRITTEN : CASE_PART_WRITTEN, made.depth > 0);
    if (is_shared) {
        queue_effect(self, (effect){EFFECT_CHANGE, var, made});
    }
    return true;
}

void assign(mind *self, copy *at, int var, brm_value value, bool adds)
{
    change_var(self, at, var, (change){adds ? CHANGE_ADD : CHANGE_SET, value});
}

// Returns the variable that the part is of.
static int trace_path(mind *self, copy *at, int part, change *made)
{
    const expr *term = &self->crowd->brain->exprs[part];
    if (term->op == OP_VAR) {
        return term->subject;
    }
    int var = trace_path(self, at, term->operands[0], made);
    made->path[made->depth++] =
        term->op == OP_ITEM ? evaluate(self, at, term->operands[1]).as_int : (int)term->op - OP_WHO;
    return var;
}

brm_status visit_set(mind *self, copy *at)
{
    const node *shape = at->node;
    change made = {.kind = (change_kind)shape->option};
    int var = shape->exprs[1] ? trace_path(self, at, shape->exprs[1], &made) : shape->subject;
    made.value = fit_list(self, evaluate(self, at, shape->exprs[0]),
                          var == VAR_MANY ? MANY_CAPACITY : LIST_CAPACITY);
    return change_var(self, at, var, made) ? BRM_SUCCESS : BRM_FAILURE;
}

void set_local(mind *self, copy *at)
{
    if (at->node->initial) {
        at->local = evaluate(self, at, at->node->initial);
    }
}
