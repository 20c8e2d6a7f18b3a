// Taking a request's arguments, and refusing it.
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

const char *const brm_status_names[] = {"ready", "running", "success", "failure"};

bool brm_refuse(brm_request *request, const char *format, ...)
{
    if (request->refusal[0] == '\0') {
        va_list values;
        va_start(values, format);
        vsnprintf(request->refusal, sizeof request->refusal, format, values);
        va_end(values);
    }
    return false;
}

bool brm_require_ok(brm_request *request, brm_result result)
{
    if (result == BRM_OK) {
        return true;
    }
    const char *message = brm_last_error(request->session->world);
    return brm_refuse(request, "%s", *message ? message : brm_result_name(result));
}

bool brm_take_word(brm_request *request, char word[BRM_NAME_SIZE])
{
    size_t length = strcspn(request->args, " ");
    word[0] = '\0';
    if (length == 0 || length >= BRM_NAME_SIZE) {
        return brm_refuse(request, "an argument is %s", length == 0 ? "missing" : "too long");
    }
    memcpy(word, request->args, length);
    word[length] = '\0';
    request->args += length + (request->args[length] == ' ');
    return true;
}

static bool parse_digits(brm_request *request, const char *word, int base, uint64_t max,
                         uint64_t *number)
{
    size_t digits = strspn(word, base == 16 ? "0123456789abcdef" : "0123456789");
    errno = 0;
    *number = strtoull(word, NULL, base);
    if (digits == 0 || word[digits] != '\0' || errno != 0 || *number > max) {
        return brm_refuse(request, "`%s` is not a number in range", word);
    }
    return true;
}

bool brm_take_number(brm_request *request, uint64_t max, uint64_t *number)
{
    char word[BRM_NAME_SIZE];
    return brm_take_word(request, word) && parse_digits(request, word, 10, max, number);
}

bool brm_take_key(brm_request *request, uint64_t *key)
{
    char word[BRM_NAME_SIZE];
    return brm_take_word(request, word) && parse_digits(request, word, 16, UINT64_MAX, key);
}

bool brm_take_time(brm_request *request, brm_time *time)
{
    char word[BRM_NAME_SIZE];
    uint64_t number = BRM_TIME_MAX;
    bool is_taken =
        brm_take_word(request, word) &&
        (strcmp(word, "now") == 0 || parse_digits(request, word, 10, BRM_TIME_MAX, &number));
    *time = (brm_time)number;
    return is_taken;
}

bool brm_take_agent(brm_request *request, brm_agent *agent)
{
    char word[BRM_NAME_SIZE];
    if (!brm_take_word(request, word)) {
        return false;
    }
    char *colon = strchr(word, ':');
    if (colon == NULL) {
        brm_refuse(request, "`%s` is not an agent, which is written INDEX:GENERATION", word);
        return false;
    }
    *colon = '\0';
    uint64_t index = 0;
    uint64_t generation = 0;
    bool is_taken = parse_digits(request, word, 10, UINT32_MAX, &index) &&
                    parse_digits(request, colon + 1, 10, UINT32_MAX, &generation);
    *agent = (brm_agent){(uint32_t)index, (uint32_t)generation};
    return is_taken;
}

bool brm_take_tree(brm_request *request, brm_tree *tree, brm_tree_info *info)
{
    uint64_t id = 0;
    if (!brm_take_number(request, UINT32_MAX, &id)) {
        return false;
    }
    tree->id = (uint32_t)id;
    *info = (brm_tree_info){.size = sizeof *info};
    return brm_require_ok(request, brm_describe_tree(request->session->world, *tree, info));
}

bool brm_take_living_agent(brm_request *request, brm_agent *agent, brm_tree *tree,
                           brm_tree_info *info)
{
    brm_world *world = request->session->world;
    brm_agent_info about = {.size = sizeof about};
    *info = (brm_tree_info){.size = sizeof *info};
    if (!brm_take_agent(request, agent) ||
        !brm_require_ok(request, brm_describe_agent(world, *agent, &about))) {
        return false;
    }
    *tree = about.tree;
    return brm_require_ok(request, brm_describe_tree(world, about.tree, info));
}
