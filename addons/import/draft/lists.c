// Lists: their values, what can be asked of them, and going through one.
#include "draft.h"

bri_expr *bri_json_list(bri_job *job, const bri_json *array)
{
    if (array->kind != BRI_JSON_ARRAY || array->items.count > BRI_MAX_ITEMS) {
        return NULL;
    }
    brm_type type = BRM_NONE;
    bri_list items = {0};
    for (size_t i = 0; i < array->items.count; i++) {
        const bri_json *item = array->items.items[i];
        if (!item->text) {
            return NULL;
        }
        bri_expr *value = bri_guess_literal(job, item->text);
        double number;
        if (item->kind == BRI_JSON_STRING) {
            value->type = BRM_STRING;
        } else if (bri_parse_number(item->text, &number)) {
            value = bri_number(job, number);
        }
        type = bri_wider_type(type, value->type);
        bri_push(job, &items, value);
    }
    if (!items.count) {
        return bri_literal(job, bri_list_of(BRM_STRING), "");
    }
    bri_expr *list = bri_literal(job, bri_list_of(type), bri_json_text(job, array));
    list->items = items;
    bri_make_room(job, items.count);
    return list;
}

void bri_make_room(bri_job *job, size_t items)
{
    if (items > BRI_MAX_ITEMS) {
        bri_fail_limit(job, "items in a list", BRI_MAX_ITEMS);
    }
    job->longest_list = items > job->longest_list ? items : job->longest_list;
}

bri_expr *bri_length(bri_job *job, bri_var *list)
{
    bri_link_item(job, list, NULL);
    return bri_function(job, "len", BRM_INT, bri_read(job, list), NULL);
}

bri_expr *bri_has_items(bri_job *job, bri_var *list)
{
    return bri_operator(job, ">", bri_length(job, list), bri_number(job, 0));
}

bri_node *bri_change_list(bri_job *job, bri_var *list, const char *sign, bri_expr *item)
{
    bri_node *node = bri_option(job, bri_word(job, "set"), NULL, BRM_NONE, item);
    node->target = list;
    node->sign = sign;
    node->may_write = true;
    bri_link_item(job, list, item->variable);
    return node;
}

bri_node *bri_for_each(bri_job *job, bri_var *value, bri_expr *list, bri_node *child)
{
    bri_var *item = bri_local(job, "item", bri_item_type(list->type));
    item->is_item = true;
    if (list->variable) {
        bri_link_item(job, list->variable, item);
    }
    bri_node *take = bri_set(job, value, bri_read(job, item));
    bri_node *node = BRI_NODE(job, "for_each", BRI_NODE(job, "sequence", take, child));
    node->item = item;
    return bri_option(job, node, NULL, BRM_NONE, list);
}
