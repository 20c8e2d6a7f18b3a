#include "tools/lone_file.h"

#include <string.h>

brm_result brm_parse_lone_file(const brm_compile_def *def, brm_lone_file *lone)
{
    brm_compile_def settings;
    bool is_usable = brm_read_compile_def(&settings, def);
    *lone = (brm_lone_file){.arena.allocator = settings.allocator};
    if (!is_usable) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_diagnostics diagnostics = {.arena = &lone->arena};
    const char *name =
        brm_arena_string(&lone->arena, settings.source.name, strlen(settings.source.name));
    lone->file = name != NULL ? brm_file_open(&diagnostics, &settings.source, name, 0) : NULL;
    if (lone->file != NULL) {
        lone->decls = brm_parse(&diagnostics, lone->file).first;
    }
    return brm_deliver_diagnostics(&diagnostics, &settings);
}
