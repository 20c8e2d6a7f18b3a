// Each instance of a subtree has a blackboard, whose entries last from one call to the next and may
// stand for its caller's. Here an entry becomes the plainest thing that behaves the same:
//
//   a variable of the file   if it is a top tree's, or every call shares it under the same name,
//                            or it is private to a tree that has one instance
//   a parameter              if every call gives a constant and the tree never writes it
//   a local                  if it is private, and always written before it is read
//   an `out` parameter       otherwise; a call with no variable to pass gets one of its own
#include <string.h>

#include "btcpp.h"

typedef struct bt_key {
    const char *name;
    bri_var *variable;
    bt_tree *tree;
    brm_position position;
    size_t first_mention;
    bool is_memory, is_written, is_set_first;
    bool is_constant; // a parameter that is passed by value
    bri_list args;    // of bri_arg, for a constant
} bt_key;

struct bt_call {
    bt_tree *caller, *callee;
    bri_node *node;
    size_t mention;
    bool shares_keys;
    brm_name_table values; // from the callee's key to an bri_expr
};

const char *bri_bt_key_in(bt_importer *bt, const char *text, const char *port)
{
    text += strspn(text, BRI_SPACES);
    text += text[0] == '$' && text[1] == '{';
    const char *end = *text == '{' ? strchr(text, '}') : NULL;
    if (bri_is(text, "=")) {
        return port;
    }
    // JSON is written in braces too.
    if (!end || end == text + 1 || !bri_is_blank(end + 1) || strpbrk(text + 1, "{\":")) {
        return NULL;
    }
    const char *key = bri_trim(bt->job, text + 1, (size_t)(end - text - 1));
    return bri_is(key, "=") ? port : key;
}

static bt_key *new_key(bt_importer *bt, bt_tree *tree, const char *name)
{
    bt_key *key = BRI_NEW(bt->job, bt_key);
    key->name = name;
    key->variable = bri_new_var(bt->job, name, BRM_NONE);
    key->variable->owner = key;
    key->tree = tree;
    key->position = bt->job->at;
    key->first_mention = ++bt->mentions;
    bri_push(bt->job, &tree->keys, key);
    return key;
}

static bt_key *key_of(bt_importer *bt, bt_tree *tree, const char *name)
{
    bt_key *key = bri_get(&tree->keys_by_name, name);
    if (!key) {
        key = new_key(bt, tree, name);
        bri_put(bt->job, &tree->keys_by_name, name, key);
    }
    return key;
}

bri_var *bri_bt_entry(bt_importer *bt, const char *key, bt_access access)
{
    if (*key == '@') {
        return bri_named_var(bt->job, &bt->globals, key + 1);
    }
    bt_key *entry = bri_get(&bt->tree->keys_by_name, key);
    if (!entry) {
        entry = key_of(bt, bt->tree, key);
        entry->is_set_first = access == BT_OVERWRITES && bt->is_certain;
    }
    entry->is_written |= access != BT_READS;
    return entry->variable;
}

bri_expr *bri_bt_value(bt_importer *bt, const char *text, const char *port)
{
    const char *key = bri_bt_key_in(bt, text, port);
    return key ? bri_read(bt->job, bri_bt_entry(bt, key, BT_READS))
               : bri_guess_literal(bt->job, text);
}

bri_var *bri_bt_named_entry(bt_importer *bt, const char *text, const char *port, bt_access access)
{
    const char *key = bri_bt_key_in(bt, text, port);
    return bri_bt_entry(bt, key ? key : text, access);
}

bri_var *bri_bt_memory(bt_importer *bt, const char *name, brm_type type)
{
    bt_key *key = new_key(bt, bt->tree, name);
    key->is_memory = key->is_written = true;
    bri_must_hold(key->variable, type);
    return key->variable;
}

bt_call *bri_bt_new_call(bt_importer *bt, bt_tree *callee, bri_node *node, bool shares_keys)
{
    bt_call *call = BRI_NEW(bt->job, bt_call);
    *call = (bt_call){bt->tree, callee, node, ++bt->mentions, shares_keys, {0}};
    bri_push(bt->job, &bt->tree->calls, call);
    bri_push(bt->job, &callee->callers, call);
    return call;
}

void bri_bt_remap(bt_importer *bt, bt_call *call, const char *port, bri_expr *value)
{
    bri_put(bt->job, &call->values, key_of(bt, call->callee, port)->name, value);
}

// Callees come first, so that sharing and writing reach through any number of levels.
static void connect_call(bt_importer *bt, bt_call *call)
{
    bt->connections += call->callee->keys.count;
    if (bt->connections > BRI_MAX_NODES) {
        bt->job->at = call->node->position;
        bri_fail_limit(bt->job, "blackboard entries, counted at each call of their subtree",
                       BRI_MAX_NODES);
    }
    for (size_t i = 0; i < call->callee->keys.count; i++) {
        const bt_key *inner = call->callee->keys.items[i];
        if (inner->is_memory) {
            continue;
        }
        bool is_private = *inner->name == '_' && call->callee->element;
        bri_expr *value = bri_get(&call->values, inner->name);
        if (!value && call->shares_keys && !is_private) {
            bt->job->at = inner->position;
            bt_key *outer = key_of(bt, call->caller, inner->name);
            outer->is_set_first &= outer->first_mention < call->mention;
            value = bri_read(bt->job, outer->variable);
            bri_put(bt->job, &call->values, inner->name, value);
        }
        if (value) {
            bri_flow(bt->job, inner->variable, value);
        }
        if (value && value->variable && value->variable->owner) {
            ((bt_key *)value->variable->owner)->is_written |= inner->is_written;
        }
    }
}

static bri_expr *value_for(const bt_call *call, const bt_key *key)
{
    return key->is_memory ? NULL : bri_get(&call->values, key->name);
}

static void make_alias(bt_key *key, bri_var *variable)
{
    key->variable->alias = variable;
    bri_share_type(variable, key->variable);
}

static bri_var *own_variable(bt_importer *bt, const char *name, bri_var *like, bri_expr *initial)
{
    bri_var *variable = bri_memory(bt->job, name, BRM_NONE);
    variable->initial = initial;
    bri_share_type(like, variable);
    return variable;
}

// A variable that lasts, and that each instance of `tree` has for itself.
static bri_var *storage_in(bt_importer *bt, bt_tree *tree, const char *name, bri_var *like,
                           bri_expr *initial)
{
    bri_job *job = bt->job;
    if (!tree->is_shared) {
        return own_variable(bt, name, like, initial);
    }
    if (tree->decl->params.count >= BRI_MAX_PARAMS / 2) {
        bri_place outer = bri_enter(job, tree->decl->position);
        bri_warn(job, "all calls of this tree share one `%s`", name);
        bri_leave(job, outer, &tree->decl->notes);
        return own_variable(bt, name, like, initial);
    }
    bri_var *param = bri_new_var(job, name, BRM_NONE);
    param->is_out = true;
    bri_share_type(like, param);
    bri_add_param(job, tree->decl, param);
    for (size_t i = 0; i < tree->callers.count; i++) {
        const bt_call *call = tree->callers.items[i];
        bri_var *storage = storage_in(bt, call->caller, name, like, initial);
        bri_pass(job, call->node, param, bri_read(job, storage));
    }
    return param;
}

static const char *qualified_name(bt_importer *bt, const bt_key *key)
{
    return bri_format(bt->job, "%s_%s", key->tree->id, key->name);
}

static bool is_constant(const bri_expr *value)
{
    const bt_key *key = value->variable ? value->variable->owner : NULL;
    return !value->variable || (key && key->is_constant);
}

static void pass_by_reference(bt_importer *bt, bt_key *key);

// What `call` passes for an `out` parameter.
static bri_expr *reference_for(bt_importer *bt, const bt_call *call, const bt_key *key)
{
    bri_expr *value = value_for(call, key);
    if (!value || !value->variable) {
        return bri_read(
            bt->job, storage_in(bt, call->caller, qualified_name(bt, key), key->variable, value));
    }
    if (is_constant(value)) {
        pass_by_reference(bt, value->variable->owner);
    }
    return value;
}

// Gives every call an argument; or, for what was a constant until now, changes the one it has.
static void pass_by_reference(bt_importer *bt, bt_key *key)
{
    key->is_constant = false;
    key->variable->is_out = true;
    for (size_t i = 0; i < key->tree->callers.count; i++) {
        const bt_call *call = key->tree->callers.items[i];
        bri_expr *reference = reference_for(bt, call, key);
        if (i < key->args.count) {
            ((bri_arg *)key->args.items[i])->value = reference;
        } else {
            bri_pass(bt->job, call->node, key->variable, reference);
        }
    }
}

static void pass_by_value(bt_importer *bt, bt_key *key)
{
    key->is_constant = true;
    for (size_t i = 0; i < key->tree->callers.count; i++) {
        const bt_call *call = key->tree->callers.items[i];
        bri_expr *value = value_for(call, key);
        bri_pass(bt->job, call->node, key->variable, value ? value : bri_zero(bt->job));
        bri_push(bt->job, &key->args, call->node->args.items[call->node->args.count - 1]);
    }
}

// The file's variable that every call gives for the key under that same name, or NULL.
static bri_var *common_variable(bt_importer *bt, const bt_key *key)
{
    bri_var *common = key->tree->is_main ? bri_get(&bt->globals, key->name) : NULL;
    for (size_t i = 0; i < key->tree->callers.count; i++) {
        const bri_expr *value = value_for(key->tree->callers.items[i], key);
        if (!value || !value->variable || !bri_is(value->variable->wanted, key->name)) {
            return NULL;
        }
        bri_var *variable = bri_unalias(value->variable);
        if (variable->owner || variable->is_out || (common && variable != common)) {
            return NULL;
        }
        common = variable;
    }
    return common;
}

// A name in capitals that nothing writes is probably an enum that the program registered.
static void warn_if_enum(bt_importer *bt, const bt_key *key, bri_var *variable)
{
    if (!key->is_written && strlen(key->name) > 1 && bri_is_upper(*key->name) &&
        !strpbrk(key->name, "abcdefghijklmnopqrstuvwxyz")) {
        bri_place outer = bri_enter(bt->job, key->position);
        bri_warn(bt->job, "nothing sets `%s`; if it is a scripting enum, give it its value",
                 key->name);
        bri_hint(variable, BRM_INT);
        bri_leave(bt->job, outer, &variable->notes);
    }
}

static void place_key(bt_importer *bt, bt_key *key)
{
    bri_job *job = bt->job;
    bt_tree *tree = key->tree;
    size_t given = 0;
    size_t constants = 0;
    for (size_t i = 0; i < tree->callers.count; i++) {
        const bri_expr *value = value_for(tree->callers.items[i], key);
        given += value != NULL;
        constants += value && is_constant(value);
    }
    bri_var *common = common_variable(bt, key);
    if (common) {
        make_alias(key, common);
    } else if (!tree->callers.count && !key->is_memory) {
        make_alias(key, bri_named_var(job, &bt->globals, key->name));
        warn_if_enum(bt, key, key->variable->alias);
    } else if (!given && key->is_set_first) {
        bri_push(job, &tree->decl->locals, key->variable);
    } else if (!given && !key->is_written) {
        // Nothing in the file can give it a value, so the game must.
        make_alias(key, own_variable(bt, qualified_name(bt, key), key->variable, NULL));
        warn_if_enum(bt, key, key->variable->alias);
    } else if (!given) {
        const char *name = tree->callers.count ? qualified_name(bt, key) : key->name;
        make_alias(key, storage_in(bt, tree, name, key->variable, NULL));
    } else {
        bri_add_param(job, tree->decl, key->variable);
        if (constants == given && !key->is_written) {
            pass_by_value(bt, key);
        } else {
            pass_by_reference(bt, key);
        }
    }
}

static void place_keys(bt_importer *bt, bt_tree *tree)
{
    for (size_t i = 0; i < tree->callers.count; i++) {
        tree->is_shared |= i > 0 || ((bt_call *)tree->callers.items[i])->caller->is_shared;
    }
    bt->job->at = tree->decl->position;
    for (size_t i = 0; i < tree->keys.count; i++) {
        place_key(bt, tree->keys.items[i]);
    }
    for (size_t i = 0; i < tree->calls.count; i++) {
        bt_tree *callee = ((bt_call *)tree->calls.items[i])->callee;
        if (!callee->element) {
            place_keys(bt, callee);
        }
    }
}

void bri_bt_place_entries(bt_importer *bt)
{
    for (size_t i = 0; i < bt->callees_first.count; i++) {
        const bt_tree *tree = bt->callees_first.items[i];
        for (size_t j = 0; j < tree->calls.count; j++) {
            connect_call(bt, tree->calls.items[j]);
        }
    }
    for (size_t i = bt->callees_first.count; i-- > 0;) {
        place_keys(bt, bt->callees_first.items[i]);
    }
}
