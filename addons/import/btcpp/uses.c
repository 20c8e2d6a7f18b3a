// What the files, read as a whole, say about a blackboard key and about their own format.
#include <string.h>

#include "btcpp.h"

bt_uses *bri_bt_uses_of(bt_importer *bt, const char *key)
{
    bt_uses *uses = bri_get(&bt->uses, key);
    if (!uses) {
        uses = BRI_NEW(bt->job, bt_uses);
        bri_put(bt->job, &bt->uses, key, uses);
    }
    return uses;
}

static void note_text(bt_importer *bt, const char *key, const char *text)
{
    bt_uses *uses = bri_bt_uses_of(bt, key);
    if (!bri_get(&uses->has_text, text)) {
        bri_put(bt->job, &uses->has_text, text, text);
        bri_push(bt->job, &uses->texts, text);
    }
}

// Each string in a statement that begins `key =` or `key :=`.
static void note_script(bt_importer *bt, const char *code)
{
    const char *key = NULL;
    for (const char *start = code; *code; code++) {
        const char *end = *code == '\'' || *code == '"' ? strchr(code + 1, *code) : NULL;
        if (end && key) {
            note_text(bt, key, bri_copy(bt->job, code + 1, (size_t)(end - code - 1)));
        } else if (*code == ';') {
            key = NULL;
            start = code + 1;
        } else if (*code == '=' && !key && code[1] != '=') {
            key = bri_trim(bt->job, start, strcspn(start, ":="));
        }
        code = end ? end : code;
    }
}

static void note_vectors(bt_importer *bt, const bri_element *element, const bt_model *model)
{
    for (size_t i = 0; model && model->element && i < model->element->children.count; i++) {
        const bri_element *port = model->element->children.items[i];
        const char *name = bri_attribute_of(port, "name");
        const char *text = name ? bri_peek_attribute(element, name) : NULL;
        const char *key = text ? bri_bt_key_in(bt, text, name) : NULL;
        if (key && bri_starts_with(bri_attribute_of(port, "type"), "std::vector")) {
            bri_bt_uses_of(bt, key)->is_vector = true;
        }
    }
}

void bri_bt_note_uses(bt_importer *bt, const bt_node *node, bool is_v4)
{
    const bri_element *element = node->element;
    bool passes_text = node->is_call && (is_v4 || bri_is(element->tag, "SubTreePlus"));
    for (size_t i = 0; i < element->attribute_count; i++) {
        const bri_attribute *port = &element->attributes[i];
        if (bri_is_one_of(port->name, "code _onSuccess _onFailure _onHalted _post")) {
            note_script(bt, port->value);
        } else if (passes_text && bri_bt_is_port(port->name) &&
                   !bri_bt_key_in(bt, port->value, port->name)) {
            note_text(bt, port->name, port->value);
        }
    }
    const char *key = bri_peek_attribute(element, "output_key");
    const char *value = bri_peek_attribute(element, "value");
    if (bri_is(node->type, "SetBlackboard") && key && value && !bri_bt_key_in(bt, value, "value")) {
        note_text(bt, key, value);
    }
    note_vectors(bt, element, bri_get(&bt->models, node->type));
}

// Above 0 for what only format 4 has, and below for what only format 3 has.
static int sign_of_format(const bri_element *element)
{
    int sign = bri_is_one_of(element->tag, "Script ScriptCondition Precondition SequenceWithMemory "
                                           "ParallelAll RunOnce AsyncSequence AsyncFallback "
                                           "LoopInt LoopBool LoopDouble LoopString");
    sign -=
        bri_is_one_of(element->tag, "SequenceStar FallbackStar SubTreePlus RetryUntilSuccesful") ||
        bri_starts_with(element->tag, "BlackboardCheck");
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *name = element->attributes[i].name;
        sign += bri_is_one_of(name, "_autoremap _skipIf _while _successIf _failureIf _onSuccess "
                                    "_onFailure _onHalted _post success_count failure_count");
        sign -= bri_is_one_of(name, "__shared_blackboard __autoremap success_threshold "
                                    "failure_threshold");
    }
    return sign;
}

int bri_bt_weigh_format(const bri_element *element)
{
    int weight = sign_of_format(element);
    for (size_t i = 0; i < element->children.count; i++) {
        weight += bri_bt_weigh_format(element->children.items[i]);
    }
    return weight;
}
