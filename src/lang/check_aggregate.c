// Lists and structs in expressions: making them, and taking them apart.
#include "lang/checker.h"

// That of the first item, or float if there are both ints and floats.
static brm_typing common_type(const brm_term *const *items, uint32_t count)
{
    brm_typing typing = items[0] != NULL ? BRM_TYPING_OF(items[0]) : BRM_TYPING(BRM_NONE);
    for (uint32_t i = 1; typing.type == BRM_INT && i < count; i++) {
        typing.type = items[i] != NULL && items[i]->type == BRM_FLOAT ? BRM_FLOAT : BRM_INT;
    }
    return typing;
}

// One that is too long for what is wanted gets a type of its own, which a comparison can take.
const brm_term *brm_check_list(brm_checker *checker, const brm_expr_syntax *expr, brm_typing wanted)
{
    uint32_t count = 0;
    for (const brm_arg_syntax *item = expr->args; item != NULL; item = item->next) {
        count++;
    }
    if (count == 0 && wanted.type != BRM_LIST) {
        brm_complain(&checker->diagnostics, &expr->span, "type-mismatch",
                     "nothing here says what this empty list is of");
        brm_hint(&checker->diagnostics, "declare the type, as in `var seen: list<entity>`");
        return NULL;
    }
    const brm_term **items = brm_borrow(checker, count, sizeof(brm_term *));
    brm_typing typing =
        wanted.type == BRM_LIST ? BRM_TYPING_OF(wanted.aggregate->fields) : BRM_TYPING(BRM_NONE);
    uint32_t at = 0;
    for (const brm_arg_syntax *item = expr->args; items != NULL && item != NULL;
         item = item->next) {
        bool takes_first = typing.type == BRM_NONE && at > 0 && items[0] != NULL;
        items[at++] =
            brm_check_expr(checker, item->value, takes_first ? BRM_TYPING_OF(items[0]) : typing);
    }
    if (items == NULL) {
        return NULL;
    }
    typing = typing.type != BRM_NONE ? typing : common_type(items, count);
    at = 0;
    for (const brm_arg_syntax *item = expr->args; item != NULL; item = item->next, at++) {
        items[at] = brm_convert(checker, items[at], typing, &item->value->span);
    }
    if (wanted.type != BRM_LIST || count > wanted.aggregate->capacity) {
        wanted = brm_list_type(checker, typing, count, &expr->span);
    }
    return brm_compound_term(
        checker, BRM_MODEL(BUILD, wanted, .operand_count = count, .operands = items), &expr->span);
}

const brm_term *brm_check_struct(brm_checker *checker, const brm_entry *entry,
                                 const brm_expr_syntax *expr)
{
    const brm_expr_syntax **given = brm_borrow(checker, BRM_MAX_PARAMS, sizeof(brm_expr_syntax *));
    if (given == NULL || !brm_is_ready(checker, entry, &expr->name.span) ||
        !brm_match_args(checker, &expr->name, expr->args, entry->param_names, 0, given)) {
        return NULL;
    }
    brm_typing typing = {BRM_STRUCT, NULL, entry->aggregate};
    uint32_t count = entry->aggregate->field_count;
    const brm_term **fields = brm_borrow(checker, count, sizeof(brm_term *));
    for (uint32_t i = 0; fields != NULL && i < count; i++) {
        const brm_variable *field = entry->symbol->params[i];
        fields[i] = given[i] != NULL ? brm_check_as(checker, given[i], BRM_TYPING_OF(&field->info))
                                     : field->initial;
    }
    return fields != NULL
               ? brm_compound_term(
                     checker, BRM_MODEL(BUILD, typing, .operand_count = count, .operands = fields),
                     &expr->span)
               : NULL;
}

static const brm_term *require_list(brm_checker *checker, const brm_term *term,
                                    const brm_span *span)
{
    if (term == NULL || term->type == BRM_LIST) {
        return term;
    }
    brm_complain(&checker->diagnostics, span, "type-mismatch",
                 "expected a list, but this is of type %s", brm_typing_name(BRM_TYPING_OF(term)));
    brm_hint(&checker->diagnostics, "a list is declared as `list<%s>`, and written `[a, b]`",
             brm_typing_name(BRM_TYPING_OF(term)));
    return NULL;
}

const brm_term *brm_check_any_list(brm_checker *checker, const brm_expr_syntax *expr)
{
    return require_list(checker, brm_check_expr(checker, expr, BRM_TYPING(BRM_NONE)), &expr->span);
}

static const brm_term *check_item(brm_checker *checker, const brm_term *list,
                                  const brm_expr_syntax *expr)
{
    const brm_term *operands[] = {require_list(checker, list, &expr->left->span),
                                  brm_check_as(checker, expr->right, BRM_TYPING(BRM_INT))};
    if (operands[0] == NULL || operands[1] == NULL) {
        return NULL;
    }
    uint32_t room = list->kind == BRM_TERM_CONSTANT ? brm_count_items(list->constant)
                                                    : list->aggregate->capacity;
    if (operands[1]->kind == BRM_TERM_CONSTANT && (uint32_t)operands[1]->constant.as_int >= room) {
        brm_complain(&checker->diagnostics, &expr->right->span, "out-of-range",
                     "this list can have no item %ld", (long)operands[1]->constant.as_int);
        brm_hint(&checker->diagnostics, "its first is at 0, and it holds at most %u", room);
        return NULL;
    }
    return brm_compound_term(
        checker,
        BRM_MODEL(ITEM, *list->aggregate->fields, .operand_count = 2, .operands = operands),
        &expr->span);
}

const brm_term *brm_check_part(brm_checker *checker, const brm_term *whole,
                               const brm_expr_syntax *expr)
{
    static const char *const axes[] = {"x", "y", "z", NULL};
    if (whole == NULL || expr->form == BRM_FORM_INDEX) {
        return check_item(checker, whole, expr);
    }
    if (whole->type == BRM_VEC3) {
        int axis = brm_check_choice(checker, &expr->name, axes);
        return axis < 0 ? NULL
                        : brm_operator_term(checker, (brm_operator)(BRM_OP_X + axis), BRM_FLOAT,
                                            whole, NULL, &expr->span);
    }
    const char *type = brm_typing_name(BRM_TYPING_OF(whole));
    const brm_entry *entry = whole->type == BRM_STRUCT ? brm_look_up(&checker->names, type) : NULL;
    for (uint32_t i = 0; entry != NULL && i < whole->aggregate->field_count; i++) {
        const brm_param_info *field = &whole->aggregate->fields[i];
        if (strcmp(field->name, expr->name.text) == 0) {
            return brm_compound_term(
                checker,
                BRM_MODEL(FIELD, *field, .operand_count = 1, .operands = &whole, .field = i),
                &expr->span);
        }
    }
    brm_complain(&checker->diagnostics, &expr->name.span,
                 entry != NULL ? "unknown-name" : "type-mismatch",
                 "a value of type %s has no `.%s`", type, expr->name.text);
    if (entry != NULL) {
        brm_hint_one_of(&checker->diagnostics, expr->name.text, entry->param_names);
    }
    brm_hint(&checker->diagnostics, "%s",
             whole->type == BRM_LIST
                 ? "a list has `len(list)`, and items such as `list[0]`"
                 : "a dot reads a struct, a vec3, an event's data or an enum's member");
    return NULL;
}
