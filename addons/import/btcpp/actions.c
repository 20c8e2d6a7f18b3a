// The built-in leaves.
#include "btcpp.h"

static bri_node *always(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return bri_result(bt->job, bri_is(node->type, "AlwaysSuccess"));
}

static bri_node *script(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return bri_bt_script(bt, bri_bt_text(node, "code"));
}

static bri_node *script_condition(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    bri_list effects = {0};
    bri_expr *holds = bri_bt_condition(bt, bri_bt_text(node, "code"), &effects);
    return bri_bt_with_effects(bt, &effects, bri_check(bt->job, holds));
}

// `{slot}` stands for the entry whose name is in `slot`. NULL if nothing gives `slot` a name.
static bri_node *set_indirectly(bt_importer *bt, const char *slot, bri_expr *value)
{
    bri_job *job = bt->job;
    const bri_list *names = &bri_bt_uses_of(bt, slot)->texts;
    bri_node *choice = bri_word(job, "selector");
    for (size_t i = 0; i < names->count; i++) {
        bri_expr *is_named =
            bri_operator(job, "==", bri_read(job, bri_bt_entry(bt, slot, BT_READS)),
                         bri_literal(job, BRM_STRING, names->items[i]));
        bri_node *write = bri_set(job, bri_bt_entry(bt, names->items[i], BT_UPDATES), value);
        bri_add(job, choice, bri_if(job, is_named, write, NULL));
    }
    return names->count > 1 ? choice : names->count ? choice->children.items[0] : NULL;
}

static bri_node *set_blackboard(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    const char *text = bri_attribute_of(node->element, "value");
    bri_expr *value = bri_bt_value(bt, text ? text : "", "value");
    const char *key = bri_attribute_of(node->element, "output_key");
    if (!*key) {
        bri_warn(bt->job, "`output_key` is empty");
    }
    const char *slot = bri_bt_key_in(bt, key, "output_key");
    bri_node *indirect = slot ? set_indirectly(bt, slot, value) : NULL;
    if (indirect) {
        return indirect;
    }
    if (slot && bt->tree->is_v4) {
        bri_warn(bt->job, "nothing here puts a name in `%s`, so `%s` itself is written", slot,
                 slot);
    }
    return bri_set(bt->job, bri_bt_named_entry(bt, key, "output_key", BT_OVERWRITES), value);
}

static bri_node *unset_blackboard(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    const char *key = bri_attribute_of(node->element, "key");
    bri_warn(bt->job, "a variable cannot be removed, so it is cleared");
    return bri_set(bt->job, bri_bt_named_entry(bt, key, "key", BT_UPDATES), bri_zero(bt->job));
}

static bri_node *sleep_for(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return bri_wait(bt->job, bri_bt_milliseconds(bt, node, "msec"));
}

const bt_builtin bri_bt_actions[] = {
    {"AlwaysSuccess AlwaysFailure", 0, 0, NULL, BT_NEVER, always},
    {"Script", 0, 0, "code", BT_NEVER, script},
    {"ScriptCondition", 0, 0, "code", BT_NEVER, script_condition},
    {"SetBlackboard", 0, 0, "output_key", BT_NEVER, set_blackboard},
    {"UnsetBlackboard", 0, 0, "key", BT_NEVER, unset_blackboard},
    {"Sleep", 0, 0, "msec", BT_NEVER, sleep_for},
    {0},
};
