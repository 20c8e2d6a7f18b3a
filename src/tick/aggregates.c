#include "tick/aggregates.h"

#include "world/report.h"
#include "world/variables.h"

static const brm_expr *expr_of(const brm_thread *thread, const brm_op *op)
{
    return brm_pointer_at(thread, op, 2);
}

void brm_do_view(brm_thread *thread, const brm_op *op)
{
    *brm_register_at(thread, op, 0) =
        brm_view(brm_operand_at(thread, op, 1), expr_of(thread, op)->aggregate);
}

void brm_do_field(brm_thread *thread, const brm_op *op)
{
    *brm_register_at(thread, op, 0) =
        brm_get_item(brm_view_at(thread, op, 1), expr_of(thread, op)->field);
}

static bool has_item(brm_thread *thread, brm_node node, const brm_expr *list, uint32_t count,
                     int32_t index)
{
    if ((uint32_t)index < count) {
        return true;
    }
    bool is_named = list->kind == BRM_TERM_VARIABLE;
    thread->vm.effects++;
    brm_log_error(
        thread, node, "%s`%s` has %u %s, so none at %d; check the index against `len(...)`",
        is_named ? "" : "a ", is_named ? list->place.variable->info.name : list->aggregate->name,
        count, count == 1 ? "item" : "items", (int)index);
    return false;
}

void brm_do_item(brm_thread *thread, const brm_op *op)
{
    const brm_expr *operands = expr_of(thread, op)->operands;
    brm_value list = brm_view_at(thread, op, 0);
    int32_t index = brm_int_at(brm_operand_at(thread, op, 1));
    *brm_register_at(thread, op, 0) =
        has_item(thread, op->node, operands, brm_count_items(list), index)
            ? brm_get_item(list, (uint32_t)index)
            : operands[2].constant;
}

void brm_do_built(brm_thread *thread, const brm_op *op)
{
    const brm_expr *expr = expr_of(thread, op);
    char *content = thread->scratch + op->operands[1];
    if (expr->type == BRM_LIST) {
        brm_put_u32_at(content, expr->operand_count);
    }
    *brm_register_at(thread, op, 0) = brm_view(content, expr->aggregate);
}

void brm_do_resize(brm_thread *thread, const brm_op *op)
{
    const brm_aggregate *type = expr_of(thread, op)->aggregate;
    brm_value list = brm_view_at(thread, op, 0);
    const void *content = list.as_aggregate.content;
    if (brm_count_items(list) > type->capacity) {
        thread->vm.effects++;
        brm_log_error(thread, op->node,
                      "a `%s` was given %u items, and kept the first; raise the capacity",
                      type->name, brm_count_items(list));
        content = memcpy(thread->scratch + op->operands[1], content, type->size);
        brm_put_u32_at(thread->scratch + op->operands[1], type->capacity);
    }
    *brm_register_at(thread, op, 0) = brm_view(content, type);
}

void brm_do_store(brm_thread *thread, const brm_op *op)
{
    brm_value view = brm_view_at(thread, op, 1);
    brm_store_at(brm_operand_at(thread, op, 0), &view);
}

void brm_do_put_item(brm_thread *thread, const brm_op *op)
{
    brm_value item = brm_value_in(thread, op, 1, op->operands[2]);
    brm_store_at(thread->scratch + op->operands[0], &item);
}

void brm_do_set_aside(brm_thread *thread, const brm_op *op)
{
    brm_value *view = brm_register_at(thread, op, 0);
    brm_store_at(thread->scratch + op->operands[1], view);
    view->as_aggregate.content = thread->scratch + op->operands[1];
}

// On the way from a variable to a part of it.
typedef struct path {
    brm_thread *thread;
    brm_node node;
    const char *variable;
    const brm_value *index; // the next
    uint32_t offset;
} path;

static bool follow(path *way, const brm_expr *part)
{
    const brm_expr *whole = part->operands;
    if (part->kind == BRM_TERM_VARIABLE || !follow(way, whole)) {
        return part->kind == BRM_TERM_VARIABLE;
    }
    if (part->kind != BRM_TERM_ITEM) {
        way->offset += brm_offset_in_whole(part);
        return true;
    }
    int32_t index = way->index++->as_int;
    bool exists =
        has_item(way->thread, way->node, whole, brm_u32_at(way->variable + way->offset), index);
    way->offset += exists ? brm_offset_of_item(whole->aggregate, (uint32_t)index) : 0;
    return exists;
}

bool brm_sets(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    const brm_param_info *info = &node->places->variable->info;
    const brm_expr *part = node->second;
    path way = {thread, op->node, brm_content_of(thread, node->places),
                brm_register_at(thread, op, 0), 0};
    if (part != NULL && !follow(&way, part)) {
        return false;
    }
    brm_change change = {node->clause->change, way.offset,
                         part != NULL ? part->aggregate : info->aggregate,
                         brm_value_in(thread, op, 1, node->value->type)};
    thread->vm.call.node = op->node;
    if (brm_change_variable(thread, node->places, &change)) {
        return true;
    }
    thread->vm.effects++;
    brm_log_error(thread, op->node,
                  "%s`%s` is full, with %u items; check `len(...)` first, or raise the capacity",
                  part != NULL ? "a list in " : "", info->name, change.list->capacity);
    return false;
}
