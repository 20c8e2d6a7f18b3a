// Works out whether each custom task is an action or a conditional, which an asset does not say.
#include <string.h>

#include "designer.h"
#include "project.h"

static const char *next_word(imp_job *job, const char **text)
{
    const char *start = *text + strspn(*text, IMP_SPACES);
    *text = start + strcspn(start, IMP_SPACES ":,<{");
    return imp_copy(job, start, (size_t)(*text - start));
}

void bd_read_classes(bd_importer *bd)
{
    imp_job *job = bd->job;
    imp_list files = imp_project_files(job, "cs", "class ", NULL);
    for (size_t i = 0; i < files.count; i++) {
        const char *text = ((brm_source *)files.items[i])->text;
        while ((text = strstr(text, "class "))) {
            text += strlen("class ");
            const char *name = next_word(job, &text);
            text += strspn(text, IMP_SPACES);
            if (*text != ':') {
                continue;
            }
            text++;
            const char *base = imp_last_part(next_word(job, &text));
            const char *namesake = imp_get(&bd->base_classes, name);
            imp_put(job, &bd->base_classes, name, !namesake || imp_is(namesake, base) ? base : "");
        }
    }
}

// "Action" or "Conditional", if the user or the C# says which; else NULL.
static const char *kind_of(bd_importer *bd, const char *type)
{
    if (imp_is_condition(bd->job, type)) {
        return "Conditional";
    }
    const char *name = imp_last_part(type);
    for (int depth = 0; name && depth < IMP_MAX_DEPTH; depth++) {
        name = imp_get(&bd->base_classes, name);
        if (imp_is_one_of(name, "Action Conditional")) {
            return name;
        }
    }
    return NULL;
}

bd_type *bd_type_of(bd_importer *bd, const bd_task *task)
{
    bd_type *type = imp_get(&bd->types, task->type);
    if (!type) {
        type = IMP_NEW(bd->job, bd_type);
        imp_put(bd->job, &bd->types, task->type, type);
    }
    return type;
}

// Whether the first word of a name such as `CanSeeObject` is one of `words`.
static bool begins_with_one_of(imp_job *job, const char *name, const char *words)
{
    size_t length = *name ? 1 : 0;
    while (imp_is_lower(name[length])) {
        length++;
    }
    return imp_is_one_of(imp_copy(job, name, length), words);
}

static const char *last_word(const char *name)
{
    const char *word = name + strlen(name);
    while (word > name && !imp_is_upper(*word)) {
        word--;
    }
    return word;
}

static bool is_named_as_order(imp_job *job, const char *name)
{
    return begins_with_one_of(
               job, name,
               "Aim Cast Chase Do Face Fire Flee Follow Get Go Idle Jump Look Move Patrol Play "
               "Rotate Run Seek Send Set Shoot Spawn Start Stop Turn Use Wait Walk Wander") ||
           imp_is(name, "Attack");
}

static bool is_named_as_question(imp_job *job, const bd_task *task)
{
    const char *name = imp_last_part(task->type);
    if (imp_is_one_of(task->stock_type, "ActiveSelf ActiveInHierarchy UseGravity")) {
        return true;
    }
    return begins_with_one_of(job, name, "Is Has Can Within Compare Check Should") ||
           imp_ends_with(name, "Comparison") || imp_is(name, "RandomProbability");
}

// Such as NoiseHeard or HealthLow.
static bool is_named_as_state(const char *name)
{
    const char *word = last_word(name);
    size_t length = strlen(word);
    return (length > 4 && imp_is(word + length - 2, "ed") && word[length - 3] != 'e') ||
           imp_is_one_of(word, "Active Alive Available Close Condition Conditional Dead Empty Far "
                               "Found Full Heard High Hurt Lost Low Near Nearby Range Ready Seen "
                               "Sight Valid Visible");
}

// The custom leaf that a task is, or inverts, if nothing has settled its kind; else NULL.
static const bd_task *doubtful_leaf(bd_importer *bd, const bd_task *task)
{
    while (imp_is(task->stock_type, "Inverter") && task->children.count) {
        task = task->children.items[0];
    }
    const bd_type *type = bd_type_of(bd, task);
    bool is_open = !task->stock_type && !imp_member(task->json, "Children") && !type->is_known &&
                   !type->is_conditional && !is_named_as_order(bd->job, imp_last_part(task->type));
    return is_open ? task : NULL;
}

// An abort does nothing without a conditional, so a composite that has one most likely begins with
// one, and a group that begins it holds nothing else. But aborts are often set for nothing, so a
// name that is an order counts for more.
static void guess_conditionals(bd_importer *bd, const bd_task *task, bool is_gate)
{
    if (!imp_is_one_of(task->stock_type, "Sequence Selector") || !bd_has_abort(task)) {
        return;
    }
    for (size_t i = 0; i < task->children.count; i++) {
        const bd_task *child = task->children.items[i];
        const bd_task *leaf = doubtful_leaf(bd, child);
        bool leads = i == 0 && task->children.count > 1;
        bool is_alternative = is_gate && imp_is(task->stock_type, "Selector");
        if (leaf && (leads || is_alternative || (is_gate && i == 0) ||
                     is_named_as_state(imp_last_part(leaf->type)))) {
            bd_type_of(bd, leaf)->is_conditional = bd_type_of(bd, leaf)->is_guess = true;
        } else if (leads && imp_is(task->stock_type, "Sequence")) {
            guess_conditionals(bd, child, true);
        }
    }
}

void bd_learn_type(bd_importer *bd, const bd_task *task)
{
    bd_type *type = bd_type_of(bd, task);
    type->has_many_children |= task->children.count > 1;
    const char *kind = kind_of(bd, task->type);
    if (kind) {
        type->is_known = true;
        type->is_conditional = imp_is(kind, "Conditional");
    } else if (!imp_member(task->json, "Children") && is_named_as_question(bd->job, task)) {
        type->is_conditional = true;
        type->is_guess = !task->stock_type;
    }
    for (size_t i = 0; i < task->json->items.count; i++) {
        const imp_json *field = task->json->items.items[i];
        const char *name = bd_field_name(field);
        if (name && bd_names_variable(field)) {
            type->has_output |= bd_is_output_name(name);
        } else if (name && !(bd_is_output_name(name) && imp_member(field, "Type"))) {
            imp_put(bd->job, &type->constant_fields, name, field);
        }
    }
    guess_conditionals(bd, task, false);
}
