// The draft's variables, leaves, trees and parameters.
#include "draft.h"

bri_var *bri_new_var(bri_job *job, const char *wanted, brm_type type)
{
    bri_var *variable = BRI_NEW(job, bri_var);
    variable->wanted = wanted;
    bri_must_hold(variable, type);
    return variable;
}

bri_var *bri_file_var(bri_job *job, const char *wanted, brm_type type)
{
    bri_var *variable = bri_new_var(job, wanted, type);
    bri_push(job, &job->variables, variable);
    return variable;
}

bri_var *bri_named_var(bri_job *job, brm_name_table *table, const char *wanted)
{
    if (!bri_get(table, wanted)) {
        bri_put(job, table, wanted, bri_file_var(job, wanted, BRM_NONE));
    }
    return bri_get(table, wanted);
}

bri_var *bri_memory(bri_job *job, const char *wanted, brm_type type)
{
    bri_var *variable = bri_file_var(job, wanted, type);
    variable->is_made_up = true;
    return variable;
}

bri_var *bri_local(bri_job *job, const char *wanted, brm_type type)
{
    bri_var *variable = bri_new_var(job, wanted, type);
    bri_push(job, &job->tree->locals, variable);
    return variable;
}

bri_var *bri_unalias(bri_var *variable)
{
    return variable->alias ? variable->alias : variable;
}

bri_decl *bri_new_decl(bri_job *job, brm_decl_kind kind, const char *wanted)
{
    bri_decl *decl = BRI_NEW(job, bri_decl);
    *decl = (bri_decl){.kind = kind, .wanted = wanted, .position = job->at};
    bri_push(job, &job->decls, decl);
    return decl;
}

static bri_decl *declare_once(bri_job *job, brm_decl_kind kind, const char *wanted, bool is_made_up)
{
    const char *key = bri_format(job, "%d %d %s", kind, is_made_up, wanted);
    bri_decl *decl = bri_get(&job->decls_by_key, key);
    if (!decl) {
        decl = bri_new_decl(job, kind, wanted);
        decl->is_made_up = is_made_up;
        bri_put(job, &job->decls_by_key, key, decl);
    }
    return decl;
}

bri_decl *bri_declare(bri_job *job, brm_decl_kind kind, const char *wanted)
{
    return declare_once(job, kind, wanted, false);
}

static bool is_listed(const char *const *names, const char *wanted)
{
    for (const char *const *name = names; name && *name; name++) {
        if (bri_is(*name, wanted) || bri_is(*name, bri_last_part(wanted))) {
            return true;
        }
    }
    return false;
}

bool bri_is_instant(bri_job *job, const char *wanted)
{
    return is_listed(job->def.instant, wanted) || bri_is_condition(job, wanted);
}

bool bri_is_condition(bri_job *job, const char *wanted)
{
    return is_listed(job->def.conditions, wanted);
}

bri_decl *bri_declare_action(bri_job *job, const char *wanted)
{
    return bri_declare(job, bri_is_instant(job, wanted) ? BRM_DECL_ACTION : BRM_DECL_TASK, wanted);
}

bri_decl *bri_declare_helper(bri_job *job, brm_decl_kind kind, const char *wanted, brm_type type)
{
    bri_decl *decl = declare_once(job, kind, wanted, true);
    decl->type = type;
    return decl;
}

bri_var *bri_param(bri_job *job, bri_decl *decl, const char *wanted)
{
    bri_var *param = bri_get(&decl->params_by_key, wanted);
    if (!param) {
        param = bri_new_var(job, wanted, BRM_NONE);
        bri_put(job, &decl->params_by_key, wanted, param);
        bri_add_param(job, decl, param);
    }
    return param;
}

void bri_add_param(bri_job *job, bri_decl *decl, bri_var *param)
{
    if (decl->params.count == BRI_MAX_PARAMS) {
        bri_fail_limit(job, bri_format(job, "parameters of `%s`", decl->wanted), BRI_MAX_PARAMS);
    }
    bri_push(job, &decl->params, param);
}
