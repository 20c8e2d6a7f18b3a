// Sends messages to a session that is running a brain. A form feed separates them, and the reply to
// each must be one JSON array.
#include <bramble/debug.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool check_reply(void *context, const void *bytes, size_t size)
{
    (void)context;
    // A reply repeats whatever bytes it was given, and jansson wants UTF-8.
    char *ascii = malloc(size);
    for (size_t i = 0; i < size; i++) {
        ascii[i] =
            (char)(((const unsigned char *)bytes)[i] < 0x80 ? ((const char *)bytes)[i] : '?');
    }
    json_t *replies = json_loadb(ascii, size, JSON_ALLOW_NUL, NULL);
    if (!json_is_array(replies)) {
        abort();
    }
    json_decref(replies);
    free(ascii);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const brm_debug_file files[] = {
        {"a.brain", NULL,
         "import \"b.brain\"\ntree a { always on(e) { log(e.n) }\n"
         "priority { on(e) { t }; while(c) { t } } }"},
        {"b.brain", NULL, "# Doc.\ntask t\ncondition c\nevent e(n: int)\nvar v: vec3"}};
    const brm_debug_def def = {
        .size = sizeof def, .files = files, .file_count = 2, .rehearse = true};
    brm_debug_session *session = NULL;
    if (brm_debug_session_create(&def, &session) != BRM_OK) {
        abort();
    }
    while (size > 0) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) + 1 : size;
        brm_debug_session_answer(session, data, length - (end != NULL), check_reply, NULL);
        brm_debug_session_poll(session);
        data += length;
        size -= length;
    }
    brm_debug_session_destroy(session);
    return 0;
}
