"""The least role for every route. A route that is missing here fails the walk."""

from corpus.models import Role

ANYONE, SIGNED_IN, SITE_MANAGER = "anyone", "signed in", "site manager"
# Only the annotator whose work it is, or the owner of the token.
OWNER = "owner"

# Pages by URL name. "GET name" and "POST name" are for those whose two methods differ.
PAGES = {
    ANYONE: "home, health, login, logout, join",
    SIGNED_IN: "account, tokens, collection_new, archive_restore",
    SITE_MANAGER: "accounts, reset_password, account_disable, account_enable",
    OWNER: "annotation, annotation_act, annotation_look_up, token_revoke",
    Role.PUBLIC: """
        collection, directory, profile, profile_peers, experts, groups, group, compare,
        compare_within, compare_between""",
    Role.VIEWER: """
        jobs, job, job_progress, documents, document, document_methods, document_progress,
        document_look_up, phrases, phrase, runs, run, campaigns, campaign, gold_version,
        GET reports, report, report_gold, GET report_studies, report_items, report_item,
        report_item_scores, report_table, GET lessons, lesson, lesson_table, exports,
        export_keyphrases, export_gold, export_profiles, export_documents""",
    Role.ANNOTATOR: "document_act, document_next, campaign_next",
    Role.CURATOR: """
        job_cancel, job_retry, import_new, import_paste, import, import_confirm, import_discard,
        import_add_conflicts, import_settle, document_attach, document_edit, document_delete,
        group_new, group_members, group_delete, campaign_state, agreement, disputes, campaign_rule,
        campaign_gold, adjudicate, item_ruling, next_dispute, POST reports, POST report_studies,
        report_repeat, report_delete, predictions_delete""",
    Role.MANAGER: """
        collection_settings, collection_delete, members, member_change, invitation_revoke,
        member_remove, member_unlink, people_withheld,
        people_manage, people_namesakes, people_all, people_history, people_staff,
        people_staff_remove, person_manage, person_merge, person_split, person_change_undo,
        run_new, run_default, run_delete, hierarchy, publishing, profile_correct, profile_disown,
        profile_opt_out, profile_invite, campaign_new, campaign_from_labels, campaign_edit,
        campaign_delete, gold_version_delete, report_default, POST lessons, lesson_use,
        export_archive, archived_accounts""",
}

# API calls by method and path, with `*` for each parameter.
API = {
    SIGNED_IN: "POST /extract, POST /collections, POST /archives",
    ANYONE: "GET /methods, GET /collections",
    SITE_MANAGER: "GET /accounts, PATCH /accounts/*",
    OWNER: "GET /annotations/*, POST /annotations/*/actions",
    Role.PUBLIC: """
        GET /collections/*/groups, GET /groups/*, GET /groups/*/members, GET /groups/*/themes,
        GET /collections/*/people, GET /people/*, GET /people/*/similar,
        GET /collections/*/comparisons/across, GET /collections/*/comparisons/within,
        GET /collections/*/comparisons/between, GET /collections/*/comparisons/why-not,
        POST /collections/*/experts""",
    Role.VIEWER: """
        POST /runs/*/extract, GET /collections/*, GET /collections/*/documents, GET /documents/*,
        GET /collections/*/runs, GET /runs/*, GET /runs/*/results, GET /collections/*/jobs,
        GET /jobs/*, GET /jobs/*/failures, GET /collections/*/campaigns, GET /campaigns/*,
        GET /collections/*/gold, GET /collections/*/gold/*, GET /collections/*/report-choices,
        GET /collections/*/reports, GET /reports/*, GET /reports/*/items,
        GET /collections/*/lessons, GET /lessons/*,
        GET /collections/*/exports/keyphrases, GET /collections/*/exports/gold,
        GET /collections/*/exports/profiles, GET /collections/*/exports/documents""",
    Role.ANNOTATOR: """
        GET /documents/*/review, POST /documents/*/review, POST /campaigns/*/next,
        GET /campaigns/*/annotations""",
    Role.CURATOR: """
        POST /collections/*/documents, PATCH /documents/*, DELETE /documents/*,
        POST /documents/*/files, GET /collections/*/imports, POST /collections/*/imports,
        GET /imports/*, DELETE /imports/*, POST /imports/*/columns, POST /imports/*/confirm,
        GET /imports/*/notes, POST /imports/*/add-conflicts, POST /import-notes/*/settle,
        POST /jobs/*/cancel, POST /jobs/*/retry, POST /collections/*/groups,
        POST /collections/*/groups/table, POST /collections/*/groups/clusters, PATCH /groups/*,
        DELETE /groups/*, PATCH /campaigns/*, GET /campaigns/*/agreement,
        GET /campaigns/*/disputes, POST /campaigns/*/items/*/rulings, POST /campaigns/*/freeze,
        POST /collections/*/predictions, POST /collections/*/reports, DELETE /reports/*""",
    Role.MANAGER: """
        PATCH /collections/*, DELETE /collections/*, POST /collections/*/runs, DELETE /runs/*,
        POST /runs/*/default, GET /people/*/corrections, POST /people/*/corrections,
        PUT /people/*/papers/*, PUT /people/*/visibility, POST /collections/*/campaigns,
        GET /collections/*/exports/archive, POST /collections/*/lessons, POST /lessons/*/adopt,
        POST /lessons/*/roll-back, GET /collections/*/members, POST /collections/*/invitations,
        GET /collections/*/invitations, DELETE /invitations/*, DELETE /members/*/profile,
        GET /collections/*/withheld-authors, POST /people/*/apart,
        PATCH /members/*, DELETE /members/*, GET /collections/*/author-doubts,
        GET /collections/*/author-changes, POST /people/*/merge, POST /people/*/split,
        POST /author-changes/*/undo, GET /collections/*/hierarchy, POST /collections/*/hierarchy""",
}


def by_route(table):
    return {name.strip(): least for least, names in table.items() for name in names.split(",")}
