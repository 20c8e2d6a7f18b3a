// A growing string. Zero it to begin.
#ifndef TESTS_SUPPORT_TEXT_H
#define TESTS_SUPPORT_TEXT_H

#include "../../src/util/buffer.h"

typedef brm_buffer text;

void text_add(text *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_of(const text *self);
void text_clear(text *self);
void text_free(text *self);

#endif
