// Reads a file and, depth first, the files that it imports.
#include "lang/checker.h"

typedef struct reading {
    const char *name;
    const struct reading *imported; // the one that it is waiting for
    bool is_done;
} reading;

static void read_file(brm_checker *checker, const brm_source *source, reading *importer,
                      uint32_t depth);

static const void *next_reading(const void *link)
{
    return ((const reading *)link)->imported;
}

static const char *reading_name(const void *link)
{
    return ((const reading *)link)->name;
}

static void complain_of_cycle(brm_checker *checker, const brm_span *span, const reading *first,
                              const reading *last)
{
    brm_buffer cycle = {.allocator = &checker->scratch.allocator};
    brm_describe_cycle(&cycle, first, last, next_reading, reading_name);
    brm_complain(&checker->diagnostics, span, "cycle", "these imports form a cycle: %s",
                 brm_buffer_string(&cycle));
    brm_hint(&checker->diagnostics, "move what the files share into one that imports none of them");
    checker->scratch.failed |= cycle.failed;
    brm_buffer_free(&cycle);
}

static void import_file(brm_checker *checker, const brm_word *path, reading *importer,
                        uint32_t depth)
{
    const brm_compile_def *def = checker->def;
    brm_source source = {NULL, NULL, 0};
    const char *refusal = def->import != NULL
                              ? def->import(def->context, path->text, importer->name, &source)
                              : "this game loads no imports";
    if (refusal != NULL || source.text == NULL) {
        brm_complain(&checker->diagnostics, &path->span, "import", "cannot import \"%s\": %s",
                     path->text, refusal != NULL ? refusal : "the loader gave no text");
        brm_hint(&checker->diagnostics, "%s",
                 def->import != NULL ? "check the path's spelling and letter case"
                                     : "set `import` in brm_compile_def");
        checker->lacks_a_file = true;
        return;
    }
    source.name = source.name != NULL ? source.name : path->text;
    const reading *known = brm_look_up(&checker->files, source.name);
    if (known != NULL) {
        if (!known->is_done) {
            complain_of_cycle(checker, &path->span, known, importer);
        }
    } else if (depth == BRM_MAX_DEPTH) {
        brm_complain(&checker->diagnostics, &path->span, "too-deep",
                     "imports are nested deeper than the limit of %d", BRM_MAX_DEPTH);
        brm_hint(&checker->diagnostics, "import the files side by side, from one file");
        checker->is_cut_short = true;
    } else {
        read_file(checker, &source, importer, depth + 1);
    }
}

static void read_file(brm_checker *checker, const brm_source *source, reading *importer,
                      uint32_t depth)
{
    reading *self = brm_borrow(checker, 1, sizeof *self);
    if (self == NULL) {
        return;
    }
    self->name = brm_keep_string(checker, source->name);
    const brm_file *file =
        brm_file_open(&checker->diagnostics, source, self->name, (uint32_t)checker->files.count);
    brm_enter_name(checker, &checker->files, self->name, self);
    if (importer != NULL) {
        importer->imported = self;
    } else {
        checker->main_file = file;
    }
    brm_file_syntax syntax = {NULL, false};
    if (file != NULL) {
        syntax = brm_parse(&checker->diagnostics, file);
    }
    checker->main_decls = importer == NULL ? syntax.first : checker->main_decls;
    checker->lacks_a_file |= file == NULL;
    checker->is_cut_short |= syntax.is_cut_short;
    for (const brm_decl_syntax *decl = syntax.first; decl != NULL; decl = decl->next) {
        if (decl->form != BRM_FORM_IMPORT || brm_checker_gave_up(checker)) {
            continue;
        }
        if (decl->head.name.text != NULL) {
            import_file(checker, &decl->head.name, self, depth);
        } else {
            checker->lacks_a_file = true;
        }
    }
    for (const brm_decl_syntax *decl = syntax.first; decl != NULL; decl = decl->next) {
        if (decl->form != BRM_FORM_IMPORT && decl->form != BRM_FORM_TEST &&
            decl->head.name.text != NULL) {
            brm_declare(checker, decl);
        }
    }
    self->is_done = true;
}

void brm_read_files(brm_checker *checker)
{
    read_file(checker, &checker->def->source, NULL, 0);
}
