// Works out whether each custom task is an action or a conditional, which an asset does not say.
#include <string.h>

#include "designer.h"
#include "project.h"

static const char *next_word(bri_job *job, const char **text)
{
    const char *start = *text + strspn(*text, BRI_SPACES);
    *text = start + strcspn(start, BRI_SPACES ":,<{");
    return bri_copy(job, start, (size_t)(*text - start));
}

void bri_bd_read_classes(bd_importer *bd)
{
    bri_job *job = bd->job;
    bri_list files = bri_project_files(job, "cs", "class ", NULL);
    for (size_t i = 0; i < files.count; i++) {
        const char *text = ((brm_source *)files.items[i])->text;
        while ((text = strstr(text, "class "))) {
            text += strlen("class ");
            const char *name = next_word(job, &text);
            text += strspn(text, BRI_SPACES);
            if (*text != ':') {
                continue;
            }
            text++;
            const char *base = bri_last_part(next_word(job, &text));
            const char *namesake = bri_get(&bd->base_classes, name);
            bri_put(job, &bd->base_classes, name, !namesake || bri_is(namesake, base) ? base : "");
        }
    }
}

// "Action" or "Conditional", if the user or the C# says which; else NULL.
static const char *kind_of(bd_importer *bd, const char *type)
{
    if (bri_is_condition(bd->job, type)) {
        return "Conditional";
    }
    const char *name = bri_last_part(type);
    for (int depth = 0; name && depth < BRI_MAX_DEPTH; depth++) {
        name = bri_get(&bd->base_classes, name);
        if (bri_is_one_of(name, "Action Conditional")) {
            return name;
        }
    }
    return NULL;
}

bd_type *bri_bd_type_of(bd_importer *bd, const bd_task *task)
{
    bd_type *type = bri_get(&bd->types, task->type);
    if (!type) {
        type = BRI_NEW(bd->job, bd_type);
        bri_put(bd->job, &bd->types, task->type, type);
    }
    return type;
}

// Whether the first word of a name such as `CanSeeObject` is one of `words`.
static bool begins_with_one_of(bri_job *job, const char *name, const char *words)
{
    size_t length = *name ? 1 : 0;
    while (bri_is_lower(name[length])) {
        length++;
    }
    return bri_is_one_of(bri_copy(job, name, length), words);
}

static const char *last_word(const char *name)
{
    const char *word = name + strlen(name);
    while (word > name && !bri_is_upper(*word)) {
        word--;
    }
    return word;
}

static bool is_named_as_order(bri_job *job, const char *name)
{
    return begins_with_one_of(
               job, name,
               "Aim Cast Chase Do Face Fire Flee Follow Get Go Idle Jump Look Move Patrol Play "
               "Rotate Run Seek Send Set Shoot Spawn Start Stop Turn Use Wait Walk Wander") ||
           bri_is(name, "Attack");
}

static bool is_named_as_question(bri_job *job, const bd_task *task)
{
    const char *name = bri_last_part(task->type);
    if (bri_is_one_of(task->stock_type, "ActiveSelf ActiveInHierarchy UseGravity")) {
        return true;
    }
    return begins_with_one_of(job, name, "Is Has Can Within Compare Check Should") ||
           bri_ends_with(name, "Comparison") || bri_is(name, "RandomProbability");
}

// Such as NoiseHeard or HealthLow.
static bool is_named_as_state(const char *name)
{
    const char *word = last_word(name);
    size_t length = strlen(word);
    return (length > 4 && bri_is(word + length - 2, "ed") && word[length - 3] != 'e') ||
           bri_is_one_of(word, "Active Alive Available Close Condition Conditional Dead Empty Far "
                               "Found Full Heard High Hurt Lost Low Near Nearby Range Ready Seen "
                               "Sight Valid Visible");
}

// The custom leaf that a task is, or inverts, if nothing has settled its kind; else NULL.
static const bd_task *doubtful_leaf(bd_importer *bd, const bd_task *task)
{
    while (bri_is(task->stock_type, "Inverter") && task->children.count) {
        task = task->children.items[0];
    }
    const bd_type *type = bri_bd_type_of(bd, task);
    bool is_open = !task->stock_type && !bri_member(task->json, "Children") && !type->is_known &&
                   !type->is_conditional && !is_named_as_order(bd->job, bri_last_part(task->type));
    return is_open ? task : NULL;
}

// An abort does nothing without a conditional, so a composite that has one most likely begins with
// one, and a group that begins it holds nothing else. But aborts are often set for nothing, so a
// name that is an order counts for more.
static void guess_conditionals(bd_importer *bd, const bd_task *task, bool is_gate)
{
    if (!bri_is_one_of(task->stock_type, "Sequence Selector") || !bri_bd_has_abort(task)) {
        return;
    }
    for (size_t i = 0; i < task->children.count; i++) {
        const bd_task *child = task->children.items[i];
        const bd_task *leaf = doubtful_leaf(bd, child);
        bool leads = i == 0 && task->children.count > 1;
        bool is_alternative = is_gate && bri_is(task->stock_type, "Selector");
        if (leaf && (leads || is_alternative || (is_gate && i == 0) ||
                     is_named_as_state(bri_last_part(leaf->type)))) {
            bri_bd_type_of(bd, leaf)->is_conditional = bri_bd_type_of(bd, leaf)->is_guess = true;
        } else if (leads && bri_is(task->stock_type, "Sequence")) {
            guess_conditionals(bd, child, true);
        }
    }
}

void bri_bd_learn_type(bd_importer *bd, const bd_task *task)
{
    bd_type *type = bri_bd_type_of(bd, task);
    type->has_many_children |= task->children.count > 1;
    const char *kind = kind_of(bd, task->type);
    if (kind) {
        type->is_known = true;
        type->is_conditional = bri_is(kind, "Conditional");
    } else if (!bri_member(task->json, "Children") && is_named_as_question(bd->job, task)) {
        type->is_conditional = true;
        type->is_guess = !task->stock_type;
    }
    for (size_t i = 0; i < task->json->items.count; i++) {
        const bri_json *field = task->json->items.items[i];
        const char *name = bri_bd_field_name(field);
        if (name && bri_bd_names_variable(field)) {
            type->has_output |= bri_bd_is_output_name(name);
        } else if (name && !(bri_bd_is_output_name(name) && bri_member(field, "Type"))) {
            bri_put(bd->job, &type->constant_fields, name, field);
        }
    }
    guess_conditionals(bd, task, false);
}
