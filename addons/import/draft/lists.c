// Lists: their values, what can be asked of them, and going through one.
#include "draft.h"

imp_expr *imp_json_list(imp_job *job, const imp_json *array)
{
    if (array->kind != IMP_JSON_ARRAY || array->items.count > IMP_MAX_ITEMS) {
        return NULL;
    }
    brm_type type = BRM_NONE;
    imp_list items = {0};
    for (size_t i = 0; i < array->items.count; i++) {
        const imp_json *item = array->items.items[i];
        if (!item->text) {
            return NULL;
        }
        imp_expr *value = imp_guess_literal(job, item->text);
        double number;
        if (item->kind == IMP_JSON_STRING) {
            value->type = BRM_STRING;
        } else if (imp_parse_number(item->text, &number)) {
            value = imp_number(job, number);
        }
        type = imp_wider_type(type, value->type);
        imp_push(job, &items, value);
    }
    if (!items.count) {
        return imp_literal(job, imp_list_of(BRM_STRING), "");
    }
    imp_expr *list = imp_literal(job, imp_list_of(type), imp_json_text(job, array));
    list->items = items;
    imp_make_room(job, items.count);
    return list;
}

void imp_make_room(imp_job *job, size_t items)
{
    if (items > IMP_MAX_ITEMS) {
        imp_fail_limit(job, "items in a list", IMP_MAX_ITEMS);
    }
    job->longest_list = items > job->longest_list ? items : job->longest_list;
}

imp_expr *imp_length(imp_job *job, imp_var *list)
{
    imp_link_item(job, list, NULL);
    return imp_function(job, "len", BRM_INT, imp_read(job, list), NULL);
}

imp_expr *imp_has_items(imp_job *job, imp_var *list)
{
    return imp_operator(job, ">", imp_length(job, list), imp_number(job, 0));
}

imp_node *imp_change_list(imp_job *job, imp_var *list, const char *sign, imp_expr *item)
{
    imp_node *node = imp_option(job, imp_word(job, "set"), NULL, BRM_NONE, item);
    node->target = list;
    node->sign = sign;
    node->may_write = true;
    imp_link_item(job, list, item->variable);
    return node;
}

imp_node *imp_for_each(imp_job *job, imp_var *value, imp_expr *list, imp_node *child)
{
    imp_var *item = imp_local(job, "item", imp_item_type(list->type));
    item->is_item = true;
    if (list->variable) {
        imp_link_item(job, list->variable, item);
    }
    imp_node *take = imp_set(job, value, imp_read(job, item));
    imp_node *node = IMP_NODE(job, "for_each", IMP_NODE(job, "sequence", take, child));
    node->item = item;
    return imp_option(job, node, NULL, BRM_NONE, list);
}
