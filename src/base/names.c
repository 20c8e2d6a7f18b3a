// The names of public enums.
#include "bramble/base.h"

const char *brm_result_name(brm_result result)
{
    static const char *const names[] = {
        "BRM_OK",          "BRM_ERROR_MEMORY",    "BRM_ERROR_ARGUMENT",
        "BRM_ERROR_BRAIN", "BRM_ERROR_NOT_FOUND", "BRM_ERROR_BINDING",
        "BRM_ERROR_TYPE",  "BRM_ERROR_STALE",     "BRM_ERROR_BUSY",
        "BRM_ERROR_TIME",  "BRM_ERROR_LIMIT",     "BRM_ERROR_FORMAT",
        "BRM_ERROR_IO",    "BRM_ERROR_STEP",
    };
    return (size_t)result < sizeof names / sizeof *names ? names[result] : "unknown";
}

const char *brm_type_name(brm_type type)
{
    static const char *const names[] = {
        "nothing", "bool",     "int",  "float", "string", "vec3",
        "entity",  "duration", "enum", "list",  "struct", "tree",
    };
    return (size_t)type < sizeof names / sizeof *names ? names[type] : "unknown";
}
