#include "client.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *formatted(const char *format, ...)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    va_list values;
    va_start(values, format);
    vfprintf(stream, format, values);
    va_end(values);
    fclose(stream);
    after_test(free, text);
    return text;
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *kept(json_t *value)
{
    assert_non_null(value);
    after_test(release_json, value);
    return value;
}

static void release_session(void *session)
{
    brm_debug_session_destroy(session);
}

brm_debug_session *open_session(brm_debug_def def)
{
    brm_debug_session *session = NULL;
    def.size = sizeof def;
    assert_int_equal(brm_debug_session_create(&def, &session), BRM_OK);
    after_test(release_session, session);
    return session;
}

static bool parse(void *replies, const void *bytes, size_t size)
{
    *(json_t **)replies = json_loadb(bytes, size, 0, NULL);
    return true;
}

json_t *send_message(brm_debug_session *session, const char *message, size_t length)
{
    json_t *replies = NULL;
    assert_int_equal(brm_debug_session_answer(session, message, length, parse, &replies), BRM_OK);
    return kept(replies);
}

json_t *ask(brm_debug_session *session, const char *request, const char *payload)
{
    const char *message = formatted("%zu %s\n%s", strlen(payload), request, payload);
    return json_array_get(send_message(session, message, strlen(message)), 0);
}

const char *at(const json_t *value, const char *path)
{
    for (size_t length; *path != '\0'; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
    }
    if (value == NULL || json_is_string(value)) {
        return value ? json_string_value(value) : "";
    }
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    after_test(free, text);
    return text;
}

const char *each(const json_t *array, const char *field)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (size_t i = 0; i < json_array_size(array); i++) {
        fprintf(stream, "%s ", at(json_array_get(array, i), field));
    }
    fclose(stream);
    after_test(free, text);
    return text;
}

static void remove_path(void *path)
{
    remove(path);
}

const char *scratch_folder(void)
{
    char *folder = mkdtemp((char *)formatted("/tmp/bramble test XXXXXX"));
    assert_non_null(folder);
    after_test(remove_path, folder);
    return folder;
}

const char *write_file(const char *folder, const char *name, const char *text)
{
    const char *path = formatted("%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    after_test(remove_path, (void *)path);
    return path;
}

const char *read_file(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return formatted("%s", text);
}
