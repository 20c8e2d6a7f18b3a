// usage: generate_samples OUTPUT SHARD SHARDS (random COUNT | twins COUNT | cases FILE...)
// Writes one share of those brains as C, for samples.h to find. Shards count from 1.
#include <inttypes.h>
#include <jansson.h>

#include "cli/brain.h"
#include "cli/files.h"
#include "samples.h"
#include "twins/brain.h"

typedef struct shard {
    brm_buffer code;
    long number, total, brains_seen;
} shard;

static void must(bool is_fine, const char *problem, const char *subject)
{
    if (!is_fine) {
        fprintf(stderr, "generate_samples: %s %s\n", problem, subject);
        exit(1);
    }
}

static void add_brain(shard *self, const char *name, const char *source)
{
    if (self->brains_seen++ % self->total != self->number - 1) {
        return;
    }
    char symbol[32];
    snprintf(symbol, sizeof symbol, "sample_%ld", self->brains_seen - 1);
    brm_program *program = cli_compile_source((brm_source){name, source, 0}, false);
    must(program && brm_generate_c(program, symbol, cli_append, &self->code) == BRM_OK,
         "cannot compile", source);
    brm_program_destroy(program);

    text entry = {0};
    text_add(&entry,
             "__attribute__((constructor)) static void register_%s(void)\n{\n"
             "    static sample self = {UINT64_C(%" PRIu64 "), &%s, NULL};\n"
             "    register_sample(&self);\n}\n",
             symbol, key_of(source), symbol);
    cli_append(&self->code, entry.bytes, entry.length);
    text_free(&entry);
}

static void add_seeded(shard *self, void (*write)(uint64_t seed, text *source), const char *count)
{
    for (uint64_t seed = 0; seed < strtoull(count, NULL, 10); seed++) {
        text source = {0};
        write(seed, &source);
        add_brain(self, "random.brain", text_of(&source));
        text_free(&source);
    }
}

static void add_cases(shard *self, const char *path)
{
    FILE *file = fopen(path, "rb");
    must(file, "cannot read", path);
    json_t *example;
    while ((example = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL))) {
        add_brain(self, json_string_value(json_object_get(example, "name")),
                  json_string_value(json_object_get(example, "brain")));
        json_decref(example);
    }
    fclose(file);
}

int main(int argc, char **argv)
{
    must(argc >= 6, "too few", "arguments");
    shard self = {.number = strtol(argv[2], NULL, 10), .total = strtol(argv[3], NULL, 10)};
    must(self.number >= 1 && self.number <= self.total, "there is no shard", argv[2]);
    static const char head[] = "#include \"compiled/samples.h\"\n";
    cli_append(&self.code, head, strlen(head));
    if (strcmp(argv[4], "cases") == 0) {
        for (int i = 5; i < argc; i++) {
            add_cases(&self, argv[i]);
        }
    } else {
        add_seeded(&self, strcmp(argv[4], "twins") == 0 ? write_twin_brain : write_random_sample,
                   argv[5]);
    }
    bool is_saved = cli_replace_file(argv[1], self.code.bytes, self.code.length);
    free(self.code.bytes);
    return !is_saved;
}
