// The built-in leaves.
#include "btcpp.h"

static imp_node *always(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return imp_result(bt->job, imp_is(node->type, "AlwaysSuccess"));
}

static imp_node *script(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return bt_script(bt, bt_text(node, "code"));
}

static imp_node *script_condition(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    imp_list effects = {0};
    imp_expr *holds = bt_condition(bt, bt_text(node, "code"), &effects);
    return bt_with_effects(bt, &effects, imp_check(bt->job, holds));
}

// `{slot}` stands for the entry whose name is in `slot`. NULL if nothing gives `slot` a name.
static imp_node *set_indirectly(bt_importer *bt, const char *slot, imp_expr *value)
{
    imp_job *job = bt->job;
    const imp_list *names = &bt_uses_of(bt, slot)->texts;
    imp_node *choice = imp_word(job, "selector");
    for (size_t i = 0; i < names->count; i++) {
        imp_expr *is_named = imp_operator(job, "==", imp_read(job, bt_entry(bt, slot, BT_READS)),
                                          imp_literal(job, BRM_STRING, names->items[i]));
        imp_node *write = imp_set(job, bt_entry(bt, names->items[i], BT_UPDATES), value);
        imp_add(job, choice, imp_if(job, is_named, write, NULL));
    }
    return names->count > 1 ? choice : names->count ? choice->children.items[0] : NULL;
}

static imp_node *set_blackboard(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    const char *text = imp_attribute_of(node->element, "value");
    imp_expr *value = bt_value(bt, text ? text : "", "value");
    const char *key = imp_attribute_of(node->element, "output_key");
    if (!*key) {
        imp_warn(bt->job, "`output_key` is empty");
    }
    const char *slot = bt_key_in(bt, key, "output_key");
    imp_node *indirect = slot ? set_indirectly(bt, slot, value) : NULL;
    if (indirect) {
        return indirect;
    }
    if (slot && bt->tree->is_v4) {
        imp_warn(bt->job, "nothing here puts a name in `%s`, so `%s` itself is written", slot,
                 slot);
    }
    return imp_set(bt->job, bt_named_entry(bt, key, "output_key", BT_OVERWRITES), value);
}

static imp_node *unset_blackboard(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    const char *key = imp_attribute_of(node->element, "key");
    imp_warn(bt->job, "a variable cannot be removed, so it is cleared");
    return imp_set(bt->job, bt_named_entry(bt, key, "key", BT_UPDATES), imp_zero(bt->job));
}

static imp_node *sleep_for(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return imp_wait(bt->job, bt_milliseconds(bt, node, "msec"));
}

const bt_builtin bt_actions[] = {
    {"AlwaysSuccess AlwaysFailure", 0, 0, NULL, BT_NEVER, always},
    {"Script", 0, 0, "code", BT_NEVER, script},
    {"ScriptCondition", 0, 0, "code", BT_NEVER, script_condition},
    {"SetBlackboard", 0, 0, "output_key", BT_NEVER, set_blackboard},
    {"UnsetBlackboard", 0, 0, "key", BT_NEVER, unset_blackboard},
    {"Sleep", 0, 0, "msec", BT_NEVER, sleep_for},
    {0},
};
