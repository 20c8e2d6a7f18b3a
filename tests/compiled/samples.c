#include "samples.h"

#include "support/test.h"

static sample *samples;

void register_sample(sample *self)
{
    self->next = samples;
    samples = self;
}

const brm_compiled *code_for(const char *source)
{
    uint64_t key = key_of(source);
    for (const sample *each = samples; each; each = each->next) {
        if (each->key == key) {
            return each->code;
        }
    }
    fail_msg("the build did not compile this brain:\n%s", source);
    return NULL;
}
