// Nodes that the program supplied, their ports, and calls of subtrees.
#include <string.h>

#include "btcpp.h"

bool bri_bt_is_port(const char *attribute)
{
    return *attribute != '_' && !bri_is_one_of(attribute, "name ID");
}

static brm_type type_named(bri_job *job, const char *name)
{
    if (bri_starts_with(name, "std::")) {
        name += strlen("std::");
    }
    if (bri_is_blank(name) || strstr(name, "BT::Any") || bri_is(name, "void")) {
        return BRM_NONE;
    }
    const char *item =
        bri_starts_with(name, "vector<") ? strchr(name, '<') : strstr(name, "deque<");
    item = item ? item : strstr(name, "Queue<");
    if (item) {
        item = strchr(item, '<') + 1;
        brm_type type = type_named(job, bri_trim(job, item, strcspn(item, ",<>")));
        return type == BRM_NONE ? BRM_ENTITY : bri_list_of(type);
    }
    if (bri_is(name, "bool")) {
        return BRM_BOOL;
    }
    if (bri_is_one_of(name, "float double")) {
        return BRM_FLOAT;
    }
    if (bri_is_one_of(name, "int long short size_t") || bri_starts_with(name, "unsigned") ||
        bri_starts_with(name, "uint") || (bri_starts_with(name, "int") && bri_is_digit(name[3]))) {
        return BRM_INT;
    }
    bool is_text = bri_is(name, "string") || bri_starts_with(name, "__cxx11::basic_string");
    // A brain only passes a pose or a path along, so the game's handle to it will do.
    return is_text ? BRM_STRING : BRM_ENTITY;
}

static void apply_type(bri_job *job, bri_var *variable, const bri_element *port)
{
    const char *name = bri_attribute_of(port, "type");
    brm_type type = type_named(job, name);
    // A list of poses is one handle too, unless the tree goes through it.
    type = type == bri_list_of(BRM_ENTITY) ? BRM_ENTITY : type;
    if (type != BRM_ENTITY) {
        bri_must_hold(variable, type);
    } else if (!variable->notes.count) {
        bri_hint(variable, type);
        bri_push(job, &variable->notes, name);
    }
}

// The name of a port in a model, or NULL for any other child. Groot 1 wrote `Parameter label`.
static const char *port_name(const bri_element *port)
{
    if (bri_is(port->tag, "Parameter")) {
        return bri_attribute_of(port, "label");
    }
    return strstr(port->tag, "_port") ? bri_attribute_of(port, "name") : NULL;
}

static bool is_written(const bri_element *port)
{
    return port_name(port) && !bri_is_one_of(port->tag, "input_port Parameter");
}

static bri_list ports_of(const bt_model *model)
{
    return model->element ? model->element->children : (bri_list){0};
}

static brm_decl_kind leaf_kind(bt_importer *bt, const char *type, const bt_model *model)
{
    bri_list ports = ports_of(model);
    bool has_output = false;
    for (size_t i = 0; i < ports.count; i++) {
        has_output |= is_written(ports.items[i]);
    }
    // A condition has no effects, so one that writes or remembers is an action here.
    if (bri_is(model->kind, "Condition") || bri_is_condition(bt->job, type)) {
        return has_output || bri_bt_is_nav2_condition(type) ? BRM_DECL_ACTION : BRM_DECL_CONDITION;
    }
    bool is_instant =
        bri_is_instant(bt->job, type) || (!model->kind && bri_bt_is_nav2_condition(type));
    return is_instant ? BRM_DECL_ACTION : BRM_DECL_TASK;
}

static bri_decl *declare(bt_importer *bt, const char *type, bool has_children)
{
    bri_job *job = bt->job;
    const bt_model *model = bri_bt_model_of(bt, type);
    bool is_composite = model->has_many_children || bri_is(model->kind, "Control");
    brm_decl_kind kind = is_composite ? BRM_DECL_COMPOSITE : BRM_DECL_DECORATOR;
    bri_decl *decl = bri_declare(job, has_children ? kind : leaf_kind(bt, type, model), type);
    bri_list ports = ports_of(model);
    for (size_t i = 0; !decl->times_called && i < ports.count; i++) {
        const bri_element *port = ports.items[i];
        if (port_name(port)) {
            bri_var *param = bri_param(job, decl, port_name(port));
            const char *value = bri_attribute_of(port, "default");
            param->owner = ports.items[i];
            param->is_out = is_written(port);
            apply_type(job, param, port);
            if (!bri_is_blank(value) && !param->is_out && !bri_bt_key_in(bt, value, "")) {
                param->initial = bri_guess_literal(job, value);
                bri_flow(job, param, param->initial);
            }
            if (!bri_is_blank(port->text.bytes)) {
                bri_push(job, &param->notes, port->text.bytes);
            }
        } else if (!bri_is_blank(port->text.bytes)) {
            bri_push(job, &decl->notes, port->text.bytes);
        }
    }
    const char *description =
        model->element ? bri_attribute_of(model->element, "description") : NULL;
    if (description && !decl->times_called) {
        bri_push(job, &decl->notes, description);
    }
    return decl;
}

static bri_expr *port_value(bt_importer *bt, bri_var *param, const char *text)
{
    bri_job *job = bt->job;
    const bri_element *port = param->owner;
    bool is_output = port && bri_is(port->tag, "output_port");
    if (is_output || (param->is_out && bri_bt_key_in(bt, text, param->wanted))) {
        return bri_read(job, bri_bt_named_entry(bt, text, param->wanted,
                                                is_output ? BT_OVERWRITES : BT_UPDATES));
    }
    bri_expr *value = bri_bt_value(bt, text, param->wanted);
    if (!param->is_out) {
        return value;
    }
    bri_var *holder = bri_memory(job, param->wanted, BRM_NONE);
    holder->initial = value;
    bri_flow(job, holder, value);
    return bri_read(job, holder);
}

static void pass_ports(bt_importer *bt, const bt_node *node, bri_node *call)
{
    bri_job *job = bt->job;
    const bt_model *model = bri_bt_model_of(bt, node->type);
    for (size_t i = 0; i < node->element->attribute_count; i++) {
        bri_attribute *attribute = &node->element->attributes[i];
        if (!bri_bt_is_port(attribute->name)) {
            continue;
        }
        bri_var *param = bri_param(job, call->decl, attribute->name);
        // With no model to say, a port that is only ever given entries may be written.
        if (!param->owner && call->decl->kind != BRM_DECL_CONDITION) {
            param->is_out = !bri_get(&model->literal_ports, attribute->name);
        }
        attribute->is_used = true;
        if (!*attribute->value && param->is_out) {
            continue;
        }
        bri_pass(job, call, param, port_value(bt, param, attribute->value));
    }
    for (size_t i = 0; i < call->decl->params.count; i++) {
        bri_var *param = call->decl->params.items[i];
        const char *value = param->owner ? bri_attribute_of(param->owner, "default") : NULL;
        if (value && bri_bt_key_in(bt, value, "") &&
            !bri_attribute_of(node->element, param->wanted)) {
            bri_pass(job, call, param, port_value(bt, param, value));
        }
    }
}

bri_node *bri_bt_custom(bt_importer *bt, const bt_node *node)
{
    bri_job *job = bt->job;
    bri_node *call = bri_call(job, declare(bt, node->type, node->child_count > 0));
    if (node->is_call) {
        bri_warn(job,
                 "the tree `%s` is not in this file or its includes, so it is declared as a leaf; "
                 "--project looks for it in a folder",
                 node->type);
        bri_attribute_of(node->element, "_autoremap");
    }
    pass_ports(bt, node, call);
    for (size_t i = 0; i < node->child_count; i++) {
        if (bri_bt_child(node, i)->can_skip) {
            bri_warn(job, "%s sees a skipped child as one that succeeded", node->type);
        }
        bri_add(job, call, bri_bt_translate_child(bt, node, i, BT_SKIP_SUCCEEDS));
    }
    return call;
}

void bri_bt_declare_models(bt_importer *bt)
{
    for (size_t i = 0; i < bt->model_entries.count; i++) {
        const bri_element *entry = bt->model_entries.items[i];
        bt->job->at = entry->position;
        declare(bt, bri_attribute_of(entry, "ID"), bri_is_one_of(entry->tag, "Control Decorator"));
    }
}

static void remap_ports(bt_importer *bt, const bt_node *node, bri_node *call_node)
{
    const bri_element *element = node->element;
    // In format 3 a plain SubTree names its caller's entries without braces.
    bool names_are_bare = !bt->tree->is_v4 && !bri_is(element->tag, "SubTreePlus") &&
                          !bri_attribute_of(element, "_autoremap");
    bool shares_keys =
        bri_bt_flag(bt, node, "_autoremap", false) || bri_bt_flag(bt, node, "__autoremap", false);
    shares_keys |= bri_bt_flag(bt, node, "__shared_blackboard", false);
    bt_call *call = bri_bt_new_call(bt, node->callee, call_node, shares_keys);
    for (size_t i = 0; i < element->attribute_count; i++) {
        bri_attribute *port = &element->attributes[i];
        if (!bri_bt_is_port(port->name)) {
            continue;
        }
        port->is_used = true;
        // No entry is named by a number or a sentence.
        if (!names_are_bare || strchr(port->value, ' ') ||
            bri_guess_literal(bt->job, port->value)->type != BRM_STRING) {
            bri_bt_remap(bt, call, port->name, bri_bt_value(bt, port->value, port->name));
        } else if (*port->value) {
            bri_var *entry = bri_bt_named_entry(bt, port->value, port->name, BT_READS);
            bri_bt_remap(bt, call, port->name, bri_read(bt->job, entry));
        }
    }
    bri_list ports = ports_of(bri_bt_model_of(bt, node->type));
    for (size_t i = 0; !shares_keys && !names_are_bare && i < ports.count; i++) {
        const char *name = port_name(ports.items[i]);
        const char *value = bri_attribute_of(ports.items[i], "default");
        if (name && !bri_is_blank(value) && bri_bt_is_port(name) &&
            !bri_attribute_of(element, name)) {
            bri_bt_remap(bt, call, name, bri_bt_value(bt, value, name));
        }
    }
}

static void describe_ports(bt_importer *bt, const bt_tree *tree)
{
    bri_list ports = ports_of(bri_bt_model_of(bt, tree->id));
    for (size_t i = 0; i < ports.count; i++) {
        const bri_element *port = ports.items[i];
        if (port_name(port) && bri_bt_is_port(port_name(port)) && !bri_is_blank(port->text.bytes)) {
            bri_push(bt->job, &tree->decl->notes,
                     bri_format(bt->job, "%s: %s", port_name(port), port->text.bytes));
        }
    }
}

bri_node *bri_bt_subtree(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bt_tree *callee = node->callee;
    if (!callee->has_skip) {
        callee->has_skip = true;
        callee->skip.succeeds = skip.succeeds;
        describe_ports(bt, callee);
    }
    if (node->element->children.count) {
        bri_warn(job, "nodes written inside a call of a subtree never run, and are left out");
    }
    bri_node *call = bri_call(job, callee->decl);
    remap_ports(bt, node, call);
    bt_watch watch = bri_bt_watch_skips(bt, skip, callee->skip.succeeds, node->core_can_skip);
    if (watch.inner.counter) {
        if (!callee->skip.counter) {
            callee->skip.counter = bri_param(job, callee->decl, "skips");
            callee->skip.counter->is_out = true;
        }
        bri_pass(job, call, callee->skip.counter, bri_read(job, watch.inner.counter));
    }
    return bri_bt_end_watch(bt, watch, call);
}
