// Nodes that the program supplied, their ports, and calls of subtrees.
#include <string.h>

#include "btcpp.h"

bool bt_is_port(const char *attribute)
{
    return *attribute != '_' && !imp_is_one_of(attribute, "name ID");
}

static brm_type type_named(imp_job *job, const char *name)
{
    if (imp_starts_with(name, "std::")) {
        name += strlen("std::");
    }
    if (imp_is_blank(name) || strstr(name, "BT::Any") || imp_is(name, "void")) {
        return BRM_NONE;
    }
    const char *item =
        imp_starts_with(name, "vector<") ? strchr(name, '<') : strstr(name, "deque<");
    item = item ? item : strstr(name, "Queue<");
    if (item) {
        item = strchr(item, '<') + 1;
        brm_type type = type_named(job, imp_trim(job, item, strcspn(item, ",<>")));
        return type == BRM_NONE ? BRM_ENTITY : imp_list_of(type);
    }
    if (imp_is(name, "bool")) {
        return BRM_BOOL;
    }
    if (imp_is_one_of(name, "float double")) {
        return BRM_FLOAT;
    }
    if (imp_is_one_of(name, "int long short size_t") || imp_starts_with(name, "unsigned") ||
        imp_starts_with(name, "uint") || (imp_starts_with(name, "int") && imp_is_digit(name[3]))) {
        return BRM_INT;
    }
    bool is_text = imp_is(name, "string") || imp_starts_with(name, "__cxx11::basic_string");
    // A brain only passes a pose or a path along, so the game's handle to it will do.
    return is_text ? BRM_STRING : BRM_ENTITY;
}

static void apply_type(imp_job *job, imp_var *variable, const imp_element *port)
{
    const char *name = imp_attribute_of(port, "type");
    brm_type type = type_named(job, name);
    // A list of poses is one handle too, unless the tree goes through it.
    type = type == imp_list_of(BRM_ENTITY) ? BRM_ENTITY : type;
    if (type != BRM_ENTITY) {
        imp_must_hold(variable, type);
    } else if (!variable->notes.count) {
        imp_hint(variable, type);
        imp_push(job, &variable->notes, name);
    }
}

// The name of a port in a model, or NULL for any other child. Groot 1 wrote `Parameter label`.
static const char *port_name(const imp_element *port)
{
    if (imp_is(port->tag, "Parameter")) {
        return imp_attribute_of(port, "label");
    }
    return strstr(port->tag, "_port") ? imp_attribute_of(port, "name") : NULL;
}

static bool is_written(const imp_element *port)
{
    return port_name(port) && !imp_is_one_of(port->tag, "input_port Parameter");
}

static imp_list ports_of(const bt_model *model)
{
    return model->element ? model->element->children : (imp_list){0};
}

static brm_decl_kind leaf_kind(bt_importer *bt, const char *type, const bt_model *model)
{
    imp_list ports = ports_of(model);
    bool has_output = false;
    for (size_t i = 0; i < ports.count; i++) {
        has_output |= is_written(ports.items[i]);
    }
    // A condition has no effects, so one that writes or remembers is an action here.
    if (imp_is(model->kind, "Condition") || imp_is_condition(bt->job, type)) {
        return has_output || bt_is_nav2_condition(type) ? BRM_DECL_ACTION : BRM_DECL_CONDITION;
    }
    bool is_instant = imp_is_instant(bt->job, type) || (!model->kind && bt_is_nav2_condition(type));
    return is_instant ? BRM_DECL_ACTION : BRM_DECL_TASK;
}

static imp_decl *declare(bt_importer *bt, const char *type, bool has_children)
{
    imp_job *job = bt->job;
    const bt_model *model = bt_model_of(bt, type);
    bool is_composite = model->has_many_children || imp_is(model->kind, "Control");
    brm_decl_kind kind = is_composite ? BRM_DECL_COMPOSITE : BRM_DECL_DECORATOR;
    imp_decl *decl = imp_declare(job, has_children ? kind : leaf_kind(bt, type, model), type);
    imp_list ports = ports_of(model);
    for (size_t i = 0; !decl->times_called && i < ports.count; i++) {
        const imp_element *port = ports.items[i];
        if (port_name(port)) {
            imp_var *param = imp_param(job, decl, port_name(port));
            const char *value = imp_attribute_of(port, "default");
            param->owner = ports.items[i];
            param->is_out = is_written(port);
            apply_type(job, param, port);
            if (!imp_is_blank(value) && !param->is_out && !bt_key_in(bt, value, "")) {
                param->initial = imp_guess_literal(job, value);
                imp_flow(job, param, param->initial);
            }
            if (!imp_is_blank(port->text.bytes)) {
                imp_push(job, &param->notes, port->text.bytes);
            }
        } else if (!imp_is_blank(port->text.bytes)) {
            imp_push(job, &decl->notes, port->text.bytes);
        }
    }
    const char *description =
        model->element ? imp_attribute_of(model->element, "description") : NULL;
    if (description && !decl->times_called) {
        imp_push(job, &decl->notes, description);
    }
    return decl;
}

static imp_expr *port_value(bt_importer *bt, imp_var *param, const char *text)
{
    imp_job *job = bt->job;
    const imp_element *port = param->owner;
    bool is_output = port && imp_is(port->tag, "output_port");
    if (is_output || (param->is_out && bt_key_in(bt, text, param->wanted))) {
        return imp_read(
            job, bt_named_entry(bt, text, param->wanted, is_output ? BT_OVERWRITES : BT_UPDATES));
    }
    imp_expr *value = bt_value(bt, text, param->wanted);
    if (!param->is_out) {
        return value;
    }
    imp_var *holder = imp_memory(job, param->wanted, BRM_NONE);
    holder->initial = value;
    imp_flow(job, holder, value);
    return imp_read(job, holder);
}

static void pass_ports(bt_importer *bt, const bt_node *node, imp_node *call)
{
    imp_job *job = bt->job;
    const bt_model *model = bt_model_of(bt, node->type);
    for (size_t i = 0; i < node->element->attribute_count; i++) {
        imp_attribute *attribute = &node->element->attributes[i];
        if (!bt_is_port(attribute->name)) {
            continue;
        }
        imp_var *param = imp_param(job, call->decl, attribute->name);
        // With no model to say, a port that is only ever given entries may be written.
        if (!param->owner && call->decl->kind != BRM_DECL_CONDITION) {
            param->is_out = !imp_get(&model->literal_ports, attribute->name);
        }
        attribute->is_used = true;
        if (!*attribute->value && param->is_out) {
            continue;
        }
        imp_pass(job, call, param, port_value(bt, param, attribute->value));
    }
    for (size_t i = 0; i < call->decl->params.count; i++) {
        imp_var *param = call->decl->params.items[i];
        const char *value = param->owner ? imp_attribute_of(param->owner, "default") : NULL;
        if (value && bt_key_in(bt, value, "") && !imp_attribute_of(node->element, param->wanted)) {
            imp_pass(job, call, param, port_value(bt, param, value));
        }
    }
}

imp_node *bt_custom(bt_importer *bt, const bt_node *node)
{
    imp_job *job = bt->job;
    imp_node *call = imp_call(job, declare(bt, node->type, node->child_count > 0));
    if (node->is_call) {
        imp_warn(job,
                 "the tree `%s` is not in this file or its includes, so it is declared as a leaf; "
                 "--project looks for it in a folder",
                 node->type);
        imp_attribute_of(node->element, "_autoremap");
    }
    pass_ports(bt, node, call);
    for (size_t i = 0; i < node->child_count; i++) {
        if (bt_child(node, i)->can_skip) {
            imp_warn(job, "%s sees a skipped child as one that succeeded", node->type);
        }
        imp_add(job, call, bt_translate_child(bt, node, i, BT_SKIP_SUCCEEDS));
    }
    return call;
}

void bt_declare_models(bt_importer *bt)
{
    for (size_t i = 0; i < bt->model_entries.count; i++) {
        const imp_element *entry = bt->model_entries.items[i];
        bt->job->at = entry->position;
        declare(bt, imp_attribute_of(entry, "ID"), imp_is_one_of(entry->tag, "Control Decorator"));
    }
}

static void remap_ports(bt_importer *bt, const bt_node *node, imp_node *call_node)
{
    const imp_element *element = node->element;
    // In format 3 a plain SubTree names its caller's entries without braces.
    bool names_are_bare = !bt->tree->is_v4 && !imp_is(element->tag, "SubTreePlus") &&
                          !imp_attribute_of(element, "_autoremap");
    bool shares_keys =
        bt_flag(bt, node, "_autoremap", false) || bt_flag(bt, node, "__autoremap", false);
    shares_keys |= bt_flag(bt, node, "__shared_blackboard", false);
    bt_call *call = bt_new_call(bt, node->callee, call_node, shares_keys);
    for (size_t i = 0; i < element->attribute_count; i++) {
        imp_attribute *port = &element->attributes[i];
        if (!bt_is_port(port->name)) {
            continue;
        }
        port->is_used = true;
        // No entry is named by a number or a sentence.
        if (!names_are_bare || strchr(port->value, ' ') ||
            imp_guess_literal(bt->job, port->value)->type != BRM_STRING) {
            bt_remap(bt, call, port->name, bt_value(bt, port->value, port->name));
        } else if (*port->value) {
            imp_var *entry = bt_named_entry(bt, port->value, port->name, BT_READS);
            bt_remap(bt, call, port->name, imp_read(bt->job, entry));
        }
    }
    imp_list ports = ports_of(bt_model_of(bt, node->type));
    for (size_t i = 0; !shares_keys && !names_are_bare && i < ports.count; i++) {
        const char *name = port_name(ports.items[i]);
        const char *value = imp_attribute_of(ports.items[i], "default");
        if (name && !imp_is_blank(value) && bt_is_port(name) && !imp_attribute_of(element, name)) {
            bt_remap(bt, call, name, bt_value(bt, value, name));
        }
    }
}

static void describe_ports(bt_importer *bt, const bt_tree *tree)
{
    imp_list ports = ports_of(bt_model_of(bt, tree->id));
    for (size_t i = 0; i < ports.count; i++) {
        const imp_element *port = ports.items[i];
        if (port_name(port) && bt_is_port(port_name(port)) && !imp_is_blank(port->text.bytes)) {
            imp_push(bt->job, &tree->decl->notes,
                     imp_format(bt->job, "%s: %s", port_name(port), port->text.bytes));
        }
    }
}

imp_node *bt_subtree(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    bt_tree *callee = node->callee;
    if (!callee->has_skip) {
        callee->has_skip = true;
        callee->skip.succeeds = skip.succeeds;
        describe_ports(bt, callee);
    }
    if (node->element->children.count) {
        imp_warn(job, "nodes written inside a call of a subtree never run, and are left out");
    }
    imp_node *call = imp_call(job, callee->decl);
    remap_ports(bt, node, call);
    bt_watch watch = bt_watch_skips(bt, skip, callee->skip.succeeds, node->core_can_skip);
    if (watch.inner.counter) {
        if (!callee->skip.counter) {
            callee->skip.counter = imp_param(job, callee->decl, "skips");
            callee->skip.counter->is_out = true;
        }
        imp_pass(job, call, callee->skip.counter, imp_read(job, watch.inner.counter));
    }
    return bt_end_watch(bt, watch, call);
}
