// Gives parameters and locals their meanings, and their places in a record.
#include "plan/expand.h"

static void make_room(brm_expansion *expansion, brm_plan_node *node, uint32_t more)
{
    brm_local *locals =
        brm_expansion_allocate(expansion, (size_t)node->local_count + more, sizeof *locals);
    for (uint32_t i = 0; locals != NULL && i < node->local_count; i++) {
        locals[i] = node->locals[i];
    }
    node->locals = locals;
}

// The node's next local, which has its value. Returns what its name stands for.
static brm_expr keep(brm_expansion *expansion, brm_plan_node *node, const brm_variable *variable,
                     brm_space *room)
{
    const brm_param_info *info = &variable->info;
    brm_place place = {
        variable, brm_private_bit(variable->index), {room->state}, (uint8_t)info->type, false};
    node->locals[node->local_count++].place = place;
    room->state += brm_size_of(info);
    brm_check_space(expansion, node->clause, *room);
    return (brm_expr){BRM_TERM_VARIABLE, place.type, .aggregate = info->aggregate, .place = place};
}

void brm_bind_call(brm_expansion *expansion, brm_plan_node *node, brm_space *room)
{
    const brm_symbol *tree = node->clause->symbol;
    const brm_term *const *given = node->clause->args; // NULL for an agent's own tree
    uint32_t count = tree->decl.param_count + tree->local_count;
    brm_expr *callers = expansion->locals;
    brm_expr *locals = brm_expansion_allocate(expansion, tree->index_count, sizeof *locals);
    make_room(expansion, node, count);
    for (uint32_t i = 0; expansion->result == BRM_OK && i < count; i++) {
        const brm_variable *variable = tree->params[i];
        bool is_param = i < tree->decl.param_count;
        const brm_term *passed = is_param && given != NULL ? given[i] : NULL;
        const brm_term *term = passed != NULL ? passed : variable->initial;
        bool is_followed = term != NULL && term->kind == BRM_TERM_FOLLOW;
        brm_expr *value = &node->locals[node->local_count].value;
        expansion->locals = passed != NULL ? callers : locals;
        if (term != NULL) {
            brm_lower_into(expansion, is_followed ? term->operands[0] : term, value);
        } else {
            *value = brm_lower_constant(expansion, brm_blank_of(&variable->info));
        }
        bool is_alias =
            value->kind == BRM_TERM_CONSTANT || value->kind == BRM_TERM_NODE || is_followed;
        locals[i] = (variable->info.is_out ? passed != NULL : is_param && is_alias)
                        ? *value
                        : keep(expansion, node, variable, room);
    }
    expansion->locals = locals;
}

void brm_bind_block(brm_expansion *expansion, brm_plan_node *node, brm_space *room)
{
    const brm_clause *clause = node->clause;
    if (clause->local_count > 0) {
        make_room(expansion, node, clause->local_count);
    }
    for (uint32_t i = 0; expansion->result == BRM_OK && i < clause->local_count; i++) {
        const brm_variable *variable = clause->locals[i];
        brm_lower_into(expansion, variable->initial, &node->locals[i].value);
        expansion->locals[variable->index] = keep(expansion, node, variable, room);
    }
}

void brm_add_exit_locals(brm_expansion *expansion, brm_plan_node *node, brm_space *room)
{
    static const brm_variable variables[] = {
        {{"(exit)", .type = BRM_INT}, BRM_STORED_LOCAL, .is_read_only = true},
        {{"(post)", .type = BRM_STRING}, BRM_STORED_LOCAL, .is_read_only = true},
    };
    uint32_t count = brm_has_rivals(node) && node->kind != BRM_CLAUSE_BEST &&
                             node->listeners_before < expansion->listener_count
                         ? 2
                         : 1;
    node->exit = room->state;
    make_room(expansion, node, count);
    for (uint32_t i = 0; expansion->result == BRM_OK && i < count; i++) {
        node->locals[node->local_count].value =
            brm_lower_constant(expansion, brm_zero(variables[i].info.type));
        keep(expansion, node, &variables[i], room);
    }
}
