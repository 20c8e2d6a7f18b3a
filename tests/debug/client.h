// A session's client. What it makes lasts until the test ends.
#ifndef TESTS_DEBUG_CLIENT_H
#define TESTS_DEBUG_CLIENT_H

#include <bramble/debug.h>
#include <jansson.h>

#include "support/test.h"

const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
json_t *kept(json_t *value);

brm_debug_session *open_session(brm_debug_def def);

// The array of replies.
json_t *send_message(brm_debug_session *session, const char *message, size_t length);
json_t *ask(brm_debug_session *session, const char *request, const char *payload);

// Follows a path such as "agents.0.name". Gives a string as it is, anything else as compact JSON,
// and "" if it is not there.
const char *at(const json_t *value, const char *path);

// The `field` of each element, with a space after each.
const char *each(const json_t *array, const char *field);

const char *scratch_folder(void);
const char *write_file(const char *folder, const char *name, const char *text);
const char *read_file(const char *path);

#endif
