// Making the senses, and keeping their perceivers.
#include "senses.h"

#include "../../src/util/sized_struct.h"

extern const brm_source brm_senses_brains[];

#define DEFAULT_PERIOD (200 * BRM_MILLISECOND)
#define LONGEST_PERIOD (3600 * BRM_SECOND)
#define DEFAULT_MEMORY (10 * BRM_SECOND)

brm_result brm_senses_pass_on(brm_senses *senses, brm_result result)
{
    return result == BRM_OK
               ? result
               : fail_with(&senses->error, result, "%s", brm_last_error(senses->world));
}

brm_result brm_senses_check_between_steps(brm_senses *senses)
{
    if (senses == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    return brm_is_stepping(senses->world)
               ? fail_with(&senses->error, BRM_ERROR_BUSY,
                           "the senses cannot be called from a leaf; call them after the step")
               : BRM_OK;
}

const char *brm_senses_last_error(const brm_senses *senses)
{
    return senses != NULL ? senses->error.text : "";
}

// It needs only the agent's own variables, so it is safe on any thread.
static bool forget(const brm_call *call)
{
    sense_names names = brm_senses_find_names(call->world);
    brm_entity who = call->args[0].as_entity;
    contact_list known;
    if (brm_contacts_read(call->world, &names, call->agent, &known) != BRM_OK) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; who != 0 && i < known.count; i++) {
        if (known.contacts[i].who != who) {
            known.contacts[kept++] = known.contacts[i];
        }
    }
    known.count = kept;
    return brm_contacts_write(call->world, &names, call->agent, &known) == BRM_OK;
}

brm_result brm_senses_create(brm_world *world, const brm_senses_def *def, brm_senses **senses)
{
    brm_senses_def ours;
    if (senses != NULL) {
        *senses = NULL;
    }
    if (senses == NULL || world == NULL || !brm_read_def(&ours, sizeof ours, def) ||
        ours.pose == NULL || ours.period < 0 || ours.period > LONGEST_PERIOD ||
        !brm_allocator_is_whole(&ours.allocator)) {
        return BRM_ERROR_ARGUMENT;
    }
    ours.period = ours.period > 0 ? ours.period : DEFAULT_PERIOD;
    brm_result result = brm_bind_action(world, "forget(who: entity)", forget, NULL);
    if (result != BRM_OK) {
        return result;
    }
    *senses = brm_allocate_array(&ours.allocator, 1, sizeof **senses);
    if (*senses == NULL) {
        return BRM_ERROR_MEMORY;
    }
    (*senses)->world = world;
    (*senses)->def = ours;
    return BRM_OK;
}

void brm_senses_destroy(brm_senses *senses)
{
    if (senses == NULL) {
        return;
    }
    brm_allocator allocator = senses->def.allocator;
    grid_free(&senses->grid, &allocator);
    brm_release_block(&allocator, senses->perceivers,
                      senses->perceiver_capacity * sizeof *senses->perceivers);
    brm_release_block(&allocator, senses->summaries,
                      senses->summary_capacity * sizeof *senses->summaries);
    brm_release_block(&allocator, senses->candidates,
                      senses->candidate_capacity * sizeof *senses->candidates);
    brm_release_array(&allocator, senses, 1, sizeof *senses);
}

static brm_result check_perceiver(brm_senses *senses, const brm_perceiver_def *def)
{
    const struct {
        const char *name;
        float value;
    } numbers[] = {
        {"range", def->range},
        {"fov", def->fov},
        {"near_range", def->near_range},
        {"tracking_range", def->tracking_range},
        {"tracking_fov", def->tracking_fov},
        {"hearing", def->hearing},
        {"report_range", def->report_range},
        {"notice_time", (float)def->notice_time},
        {"memory", (float)def->memory},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (!(numbers[i].value >= 0) || isinf(numbers[i].value)) {
            return fail_with(&senses->error, BRM_ERROR_ARGUMENT,
                             "a perceiver's `%s` must be a finite number, and not below 0",
                             numbers[i].name);
        }
    }
    return def->entity != 0 ? BRM_OK
                            : fail_with(&senses->error, BRM_ERROR_ARGUMENT,
                                        "a perceiver needs its `entity`, which cannot be 0");
}

static brm_result check_brain(brm_senses *senses, brm_agent agent)
{
    brm_agent_info about = {.size = sizeof about};
    brm_tree_info tree = {.size = sizeof tree};
    brm_result result = brm_describe_agent(senses->world, agent, &about);
    result = result == BRM_OK ? brm_describe_tree(senses->world, about.tree, &tree) : result;
    if (result != BRM_OK) {
        return brm_senses_pass_on(senses, result);
    }
    const brm_decl *contacts = brm_program_find(tree.program, "contacts");
    if (contacts == NULL || contacts->type != BRM_LIST ||
        brm_program_find(tree.program, "sees_focus") == NULL) {
        return fail_with(&senses->error, BRM_ERROR_NOT_FOUND,
                         "the tree `%.100s` has no senses; add `import \"senses\"` to its brain",
                         tree.name);
    }
    senses->names = brm_senses_find_names(senses->world);
    return BRM_OK;
}

static float cosine_of(float fov)
{
    return fov < 360 ? plane_cosine(fov / 2) : -2;
}

static perceiver make_perceiver(brm_agent agent, const brm_perceiver_def *def)
{
    float fov = def->fov > 0 ? def->fov : 360;
    float range = greater(def->range, def->near_range);
    return (perceiver){
        .entity = def->entity,
        .generation = agent.generation,
        .tracking = {greater(range, def->tracking_range),
                     cosine_of(greater(fov, def->tracking_fov))},
        .shares = def->shares,
        .interests = def->interests != 0 ? def->interests : UINT32_MAX,
        .plain = {range, cosine_of(fov)},
        .near_range = def->near_range,
        .hearing = def->is_deaf ? 0 : (def->hearing > 0 ? def->hearing : 1),
        .report_range = def->report_range > 0 ? def->report_range : INFINITY,
        .notice_time = def->notice_time,
        .memory = def->memory > 0 ? def->memory : DEFAULT_MEMORY,
    };
}

static void vacate(brm_senses *senses, perceiver *place)
{
    if (place->generation != 0) {
        senses->perceiver_count--;
        senses->range_sum -= place->tracking.range;
        senses->sharer_count -= place->shares;
        senses->summaries[place - senses->perceivers] = (summary){0};
        *place = (perceiver){0};
    }
}

brm_result brm_senses_add(brm_senses *senses, brm_agent agent, const brm_perceiver_def *def)
{
    brm_perceiver_def ours;
    brm_result result = brm_senses_check_between_steps(senses);
    if (result == BRM_OK && !brm_read_def(&ours, sizeof ours, def)) {
        return fail_with(&senses->error, BRM_ERROR_ARGUMENT, "set the perceiver def's `size`");
    }
    result = result == BRM_OK ? check_perceiver(senses, &ours) : result;
    result = result == BRM_OK ? check_brain(senses, agent) : result;
    if (result != BRM_OK) {
        return result;
    }
    uint32_t end = agent.index + 1;
    if (!brm_reserve_array(&senses->def.allocator, &senses->perceivers, &senses->perceiver_capacity,
                           end, sizeof *senses->perceivers) ||
        !brm_reserve_array(&senses->def.allocator, &senses->summaries, &senses->summary_capacity,
                           end, sizeof *senses->summaries)) {
        return fail_for_memory(&senses->error);
    }
    senses->perceiver_end = end > senses->perceiver_end ? end : senses->perceiver_end;
    perceiver *place = &senses->perceivers[agent.index];
    vacate(senses, place);
    *place = make_perceiver(agent, &ours);
    senses->summaries[agent.index] =
        (summary){place->entity, agent.generation, place->tracking.range};
    senses->perceiver_count++;
    senses->sharer_count += place->shares;
    senses->range_sum += place->tracking.range;
    return BRM_OK;
}

void brm_senses_remove(brm_senses *senses, brm_agent agent)
{
    if (senses != NULL && agent.index < senses->perceiver_end &&
        senses->perceivers[agent.index].generation == agent.generation) {
        vacate(senses, &senses->perceivers[agent.index]);
    }
}

const char *brm_import_senses(void *context, const char *path, const char *importer,
                              brm_source *source)
{
    (void)context;
    (void)importer;
    if (strcmp(path, "senses") != 0) {
        return "only \"senses\" can be imported here";
    }
    *source = brm_senses_brains[0];
    // Unlike any file's name, which could be "senses.brain".
    source->name = "<senses>";
    return NULL;
}
