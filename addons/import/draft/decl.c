// The draft's variables, leaves, trees and parameters.
#include "draft.h"

imp_var *imp_new_var(imp_job *job, const char *wanted, brm_type type)
{
    imp_var *variable = IMP_NEW(job, imp_var);
    variable->wanted = wanted;
    imp_must_hold(variable, type);
    return variable;
}

imp_var *imp_file_var(imp_job *job, const char *wanted, brm_type type)
{
    imp_var *variable = imp_new_var(job, wanted, type);
    imp_push(job, &job->variables, variable);
    return variable;
}

imp_var *imp_named_var(imp_job *job, brm_name_table *table, const char *wanted)
{
    if (!imp_get(table, wanted)) {
        imp_put(job, table, wanted, imp_file_var(job, wanted, BRM_NONE));
    }
    return imp_get(table, wanted);
}

imp_var *imp_memory(imp_job *job, const char *wanted, brm_type type)
{
    imp_var *variable = imp_file_var(job, wanted, type);
    variable->is_made_up = true;
    return variable;
}

imp_var *imp_local(imp_job *job, const char *wanted, brm_type type)
{
    imp_var *variable = imp_new_var(job, wanted, type);
    imp_push(job, &job->tree->locals, variable);
    return variable;
}

imp_var *imp_unalias(imp_var *variable)
{
    return variable->alias ? variable->alias : variable;
}

imp_decl *imp_new_decl(imp_job *job, brm_decl_kind kind, const char *wanted)
{
    imp_decl *decl = IMP_NEW(job, imp_decl);
    *decl = (imp_decl){.kind = kind, .wanted = wanted, .position = job->at};
    imp_push(job, &job->decls, decl);
    return decl;
}

static imp_decl *declare_once(imp_job *job, brm_decl_kind kind, const char *wanted, bool is_made_up)
{
    const char *key = imp_format(job, "%d %d %s", kind, is_made_up, wanted);
    imp_decl *decl = imp_get(&job->decls_by_key, key);
    if (!decl) {
        decl = imp_new_decl(job, kind, wanted);
        decl->is_made_up = is_made_up;
        imp_put(job, &job->decls_by_key, key, decl);
    }
    return decl;
}

imp_decl *imp_declare(imp_job *job, brm_decl_kind kind, const char *wanted)
{
    return declare_once(job, kind, wanted, false);
}

static bool is_listed(const char *const *names, const char *wanted)
{
    for (const char *const *name = names; name && *name; name++) {
        if (imp_is(*name, wanted) || imp_is(*name, imp_last_part(wanted))) {
            return true;
        }
    }
    return false;
}

bool imp_is_instant(imp_job *job, const char *wanted)
{
    return is_listed(job->def.instant, wanted) || imp_is_condition(job, wanted);
}

bool imp_is_condition(imp_job *job, const char *wanted)
{
    return is_listed(job->def.conditions, wanted);
}

imp_decl *imp_declare_action(imp_job *job, const char *wanted)
{
    return imp_declare(job, imp_is_instant(job, wanted) ? BRM_DECL_ACTION : BRM_DECL_TASK, wanted);
}

imp_decl *imp_declare_helper(imp_job *job, brm_decl_kind kind, const char *wanted, brm_type type)
{
    imp_decl *decl = declare_once(job, kind, wanted, true);
    decl->type = type;
    return decl;
}

imp_var *imp_param(imp_job *job, imp_decl *decl, const char *wanted)
{
    imp_var *param = imp_get(&decl->params_by_key, wanted);
    if (!param) {
        param = imp_new_var(job, wanted, BRM_NONE);
        imp_put(job, &decl->params_by_key, wanted, param);
        imp_add_param(job, decl, param);
    }
    return param;
}

void imp_add_param(imp_job *job, imp_decl *decl, imp_var *param)
{
    if (decl->params.count == IMP_MAX_PARAMS) {
        imp_fail_limit(job, imp_format(job, "parameters of `%s`", decl->wanted), IMP_MAX_PARAMS);
    }
    imp_push(job, &decl->params, param);
}
