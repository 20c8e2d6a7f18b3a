// Questions about one text, which is the request's payload.
#include "bramble/tools.h"
#include "session.h"

static void refuse_with(void *request, const brm_diagnostic *diagnostic)
{
    brm_refuse(request, "line %u: %s", diagnostic->position.line, diagnostic->message);
}

static brm_compile_def def_of_payload(brm_request *request)
{
    return (brm_compile_def){.size = sizeof(brm_compile_def),
                             .source = {"text", request->payload, request->payload_length},
                             .context = request};
}

static void write_item(brm_buffer *out, const brm_item *item)
{
    brm_json_open(out, NULL, '{');
    brm_json_number(out, "parent", item->parent == BRM_NO_ITEM ? -1 : (int64_t)item->parent);
    brm_json_bool(out, "isNode", item->kind == BRM_ITEM_NODE);
    brm_json_string(out, "keyword", item->keyword);
    brm_json_number(out, "line", item->position.line);
    brm_json_number(out, "column", item->position.column);
    brm_json_number(out, "start", item->whole.start);
    brm_json_number(out, "headEnd", item->head.end);
    brm_json_number(out, "end", item->whole.end);
    if (item->label_range.end > 0) {
        brm_json_number(out, "labelEnd", item->label_range.end);
    }
    if (item->block.end > 0) {
        brm_json_number(out, "open", item->block.start);
        brm_json_number(out, "close", item->block.end - 1);
    }
    if (item->kind == BRM_ITEM_NODE && *item->target != '\0') {
        brm_json_string(out, "target", item->target);
        brm_json_number(out, "targetStart", item->target_range.start);
    }
    brm_json_close(out, '}');
}

void brm_answer_outline(brm_request *request)
{
    const brm_compile_def def = def_of_payload(request);
    brm_outline *outline = NULL;
    brm_result result = brm_outline_create(&def, &outline);
    if (outline == NULL) {
        brm_refuse(request, "cannot read the text: %s", brm_result_name(result));
        return;
    }
    const brm_item *item;
    brm_json_open(request->out, "items", '[');
    for (uint32_t i = 0; (item = brm_outline_item(outline, i)) != NULL; i++) {
        write_item(request->out, item);
    }
    brm_json_close(request->out, ']');
    brm_outline_destroy(outline);
}

void brm_answer_format(brm_request *request)
{
    brm_compile_def def = def_of_payload(request);
    def.report = refuse_with;
    brm_buffer text = {0};
    brm_buffer_add_string(&text, "");
    brm_result result = brm_format(&def, brm_buffer_add, &text);
    if (result == BRM_OK && !text.failed) {
        brm_json_text(request->out, "text", text.bytes, text.length);
    } else {
        brm_refuse(request, "cannot format the text: %s", brm_result_name(result));
    }
    brm_buffer_free(&text);
}
